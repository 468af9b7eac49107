"""Turns an nbgrader or Otter source notebook into an exercise."""
