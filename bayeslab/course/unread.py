"""Hand-ins that were read before their assignment changed, and so may hold work nobody judged."""

import json
from typing import NamedTuple

from bayeslab.course.folder import Course
from bayeslab.course.gradebook import TEAM
from bayeslab.course.records import Submission
from bayeslab.course.settings import Assignment

MADE_FOR = "It was fetched for another assignment"


class Unread(NamedTuple):
    submission: Submission
    items: set[str]  # that its files have yet to be searched for
    download: list[str]  # the paths that it came from, where they are known
    lacks_files: bool  # some were listed as not used, and only the download has those


def former_names(course: Course, assignment: str) -> set[str]:
    """Those that no other assignment has taken since."""
    rows = course.db.rows("SELECT name FROM former_names WHERE assignment = ?", assignment)
    return {name for (name,) in rows}.difference(course.settings.assignments)


def lapsed_reasons(course: Course, submission: Submission) -> set[str]:
    """Why files were left out, where it was for a name that has since become this assignment's."""
    given = {file.reason for file in submission.unused if file.reason.startswith(MADE_FOR)}
    names = former_names(course, submission.assignment) if given else ()
    return given & {f"{MADE_FOR}, {name}." for name in names}


def unread(course: Course, assignment: Assignment, student: str | None = None) -> list[Unread]:
    """Of one student and their group, or else of everyone."""
    whose = f"student IN ({TEAM})" if student is not None else "?2 IS NULL"
    # A token with a slash is that of a duplicate, which `rename` set aside.
    sql = f"""SELECT id, download, source = 'server' OR token LIKE '%/%' FROM submissions
        WHERE assignment = ?1 AND {whose} AND NOT withdrawn AND CAST(searched_for AS TEXT) != '[]'
        AND (instr(CAST(unused AS TEXT), ?3) OR EXISTS (SELECT value FROM json_each(?4)
            EXCEPT SELECT value FROM json_each(CAST(searched_for AS TEXT)))) ORDER BY id"""
    book, found = course.gradebook, []
    rows = course.db.rows(sql, assignment.name, student, MADE_FOR, json.dumps(assignment.items))
    for number, download, has_no_download in rows:
        if submission := book.submission(number):
            lacks_files = bool(submission.unused) and not has_no_download
            items = set(assignment.items)
            if not (lacks_files and lapsed_reasons(course, submission)):
                items.difference_update(book.searched_for(number))
            if items:
                found.append(Unread(submission, items, download.splitlines(), lacks_files))
    return found
