"""Says where a wrong function goes wrong, and why, after its verdict and from practice cases only.

Callers use explaining.py. probing.py and what it imports run beside the student's code, so this
file imports nothing.
"""
