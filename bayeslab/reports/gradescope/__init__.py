"""A Gradescope autograder: a copy of the course with no work in it, and the ordinary grading."""
