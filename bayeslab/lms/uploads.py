from bayeslab.lms.gradebooks import WRITERS

__all__ = ["WRITERS"]
