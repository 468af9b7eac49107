"""Errors that are someone's to fix, and so are shown without a traceback."""


class UserError(Exception):
    """A bad call or bad input. The message names the cause and the next step."""


class PackError(UserError):
    """A fault in an exercise pack. It is never the student's."""
