"""A made-up class. Its work is composed from the pack, so no answer is kept here."""
