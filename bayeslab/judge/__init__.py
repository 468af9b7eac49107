"""Sends a piece of work its jobs, and judges what comes back."""
