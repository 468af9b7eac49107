"""Quizzes: taking them, tracking mastery, auditing templates and exporting them."""
