"""The code behind one part of a student's file."""

from collections.abc import Sequence

from bayeslab.course.folder import Course
from bayeslab.course.records import StoredWork
from bayeslab.errors import UserError
from bayeslab.reports.similarity.structure import Function, functions
from bayeslab.work import read_work

LONGEST_CODE = 6_000


def needed_by(parts: Sequence[str], code: Sequence[Function]) -> list[Function]:
    """The parts' functions, and then those that they call."""
    by_name = {function.name: function for function in code}
    needed = [part for part in parts if part in by_name]
    for name in needed:
        needed += sorted((by_name[name].uses & by_name.keys()) - set(needed))
    return [by_name[name] for name in needed]


def code_of(course: Course, work: StoredWork, part: str) -> str:
    """Empty if the part is not a function there."""
    try:
        cells = read_work(work.file_name, course.gradebook.data(work)).cells
    except UserError:
        return ""
    needed = needed_by([part], functions(cell.source for cell in cells))
    code = "\n\n".join(function.without_docstring for function in needed)
    return code[:LONGEST_CODE] + "\n…" * (len(code) > LONGEST_CODE)
