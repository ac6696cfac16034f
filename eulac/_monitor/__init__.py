"""The weekly loop: batches, lasting groups and decisions, kept in one folder."""
