"""Reading and writing files, for the suite and the command line alike."""
