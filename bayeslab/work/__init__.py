"""Students' files: reading them, and telling which exercises they hold."""

from bayeslab.work.reading import MAX_FILE_BYTES, Cell, Header, Work, read_work
from bayeslab.work.recognising import held_in, is_untouched, recognise

__all__ = [
    "MAX_FILE_BYTES",
    "Cell",
    "Header",
    "Work",
    "held_in",
    "is_untouched",
    "read_work",
    "recognise",
]
