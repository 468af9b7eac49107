"""A list of students, by section and a page at a time."""

from typing import NamedTuple

from flask import request

from bayeslab.course.records import Student

STUDENTS_A_PAGE = 100


class Listing(NamedTuple):
    students: list[Student]  # on this page
    sections: list[str]
    section: str | None
    pages: list[str]  # their labels
    page: int  # from 1


def listing_of(everyone: list[Student]) -> Listing:
    """The part that the address asks for."""
    section = request.args.get("section")
    chosen = [student for student in everyone if section is None or section in student.sections]
    starts = range(0, len(chosen), STUDENTS_A_PAGE)
    page = max(min(request.args.get("page", 1, type=int), len(starts)), 1)
    return Listing(
        students=chosen[(page - 1) * STUDENTS_A_PAGE : page * STUDENTS_A_PAGE],
        sections=sorted({section for student in everyone for section in student.sections}),
        section=section,
        pages=[f"{start + 1}–{min(start + STUDENTS_A_PAGE, len(chosen))}" for start in starts],
        page=page,
    )
