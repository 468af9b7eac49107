"""A course: its settings, its class, the work handed in and the grades that follow."""
