"""An assignment's zip for the class."""

from bayeslab.course.folder import Course
from bayeslab.course.settings import Assignment
from bayeslab.handout import build_handout


def class_handout(course: Course, assignment: Assignment) -> bytes:
    students = {
        student.id: [alias for alias in dict.fromkeys([student.email, *student.aliases]) if alias]
        for student in course.roster
    }
    return build_handout(
        course.keyring_for(assignment), assignment.name, assignment.items, students, course.id
    )
