"""The prior meets the likelihood."""

q1 = ["prior", "likelihood", "posterior"]
