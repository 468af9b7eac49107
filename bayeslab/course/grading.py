from bayeslab.course.judging import grade_queue, outdated

__all__ = ["grade_queue", "outdated"]
