"""Comparing PyMC models without sampling them. docs/posteriors.md has the method."""
