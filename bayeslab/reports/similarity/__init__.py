"""Signs of copying, for a person to judge. Nothing here changes a grade."""
