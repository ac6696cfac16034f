"""Tables, figures and the page of a run, all drawn from its trials."""
