"""What `grade` prints."""

import json
import statistics
import sys
from collections.abc import Sequence
from typing import Any

import msgspec

from bayeslab import terminal
from bayeslab.commands._course import command_line, count
from bayeslab.course.batch import Intake
from bayeslab.course.folder import Course
from bayeslab.course.judging import outdated
from bayeslab.course.records import Student
from bayeslab.course.scores import Standing, standings
from bayeslab.course.settings import Assignment
from bayeslab.course.summary import Summary
from bayeslab.course.unread import MADE_FOR, unread
from bayeslab.shell import install_command, quoted
from bayeslab.terminal import say

SHOWN = 15  # of each list but that of the missing
# Common libraries that are installed under another name than they are imported by.
PACKAGES = {
    "sklearn": "scikit-learn",
    "skimage": "scikit-image",
    "PIL": "pillow",
    "yaml": "pyyaml",
    "cv2": "opencv-python",
    "bs4": "beautifulsoup4",
}


def print_json(course: Course, assignment: Assignment, intake: Intake) -> None:
    """Written a student at a time, so that a large class is never all in memory."""
    students, comma = [], ""
    sys.stdout.write('{"results": [')
    for standing in standings(course, assignment):
        students.append(_student_json(standing))
        for item in standing.items:
            if item.result:
                sys.stdout.write(comma + json.dumps(item.result.as_json(standing.student.id)))
                comma = ",\n"
    rest = {
        "students": students,
        "missing": [student["student"] for student in students if student["state"] == "missing"],
        "unused": msgspec.to_builtins(intake.unused),
        "unmatched": msgspec.to_builtins(intake.unmatched),
    }
    sys.stdout.write("],\n" + json.dumps(rest).removeprefix("{") + "\n")


def _student_json(standing: Standing) -> dict[str, Any]:
    late = {item.lateness.late for item in standing.items}
    return {
        "student": standing.student.id,
        "state": standing.state,
        "total": standing.total,
        "max_total": standing.max_total,
        "penalty": standing.penalty,
        "late": True if True in late else None if None in late else False,
    }


def show_intake(intake: Intake, graded: int, *, err: bool) -> None:
    known = f" ({intake.known:,} seen before)" if intake.known else ""
    say(
        f"Stored {count(intake.new, 'new submission')}{known} "
        f"and graded {count(graded, 'exercise')}.",
        err=err,
    )
    if intake.unused:
        say(f"\nFiles not used ({len(intake.unused):,})", bold=True, err=err)
    for file in intake.unused:
        say(f"  {': '.join(filter(None, (file.student, file.file, file.reason)))}", err=err)
    if any(file.reason.startswith(MADE_FOR) for file in intake.unused):
        say("  → To count another assignment's files here, add --any-assignment.", err=err)
    if intake.unmatched:
        say(f"\nNot matched, so not graded ({len(intake.unmatched):,})", bold=True, err=err)
        for group in intake.unmatched:
            who = " or ".join(group.candidates)
            hint = f"could be {who}" if who else "fits nobody on the roster"
            say(
                f"  {group.label} ({count(len(group.files), 'file')}): {group.reason or hint}",
                err=err,
            )
        example = quoted(f"{intake.unmatched[0].label}=ID")
        say(f"  → To settle one, run this command again with --assign {example}", err=err)
    _section("Enrolled from their folders' names, as there is no roster", intake.enrolled, err)
    _section(
        "Dropped from the roster", intake.dropped, err, "Their work is kept, but not reported."
    )
    advice = "To count it again, run `bayeslab withdraw` with --undo."
    _section("Withdrawn earlier, so not counted", intake.withdrawn, err, advice)
    for note in intake.notes:
        say(f"\n{note}", err=err)


def show_summary(course: Course, assignment: Assignment, summary: Summary, *, err: bool) -> None:
    name = assignment.name
    _section("No work", summary.missing, err, limit=None)
    _section("Some exercises missing, which count as zero", summary.partial, err)
    _section(
        f"Several attempts, of which the {assignment.attempt} counts", summary.resubmitted, err
    )
    _section("Late", summary.late, err)
    for title, students, advice in (
        (
            "Flagged late but not penalized",
            summary.flagged_free,
            "Canvas gives no time. Set late_flag_percent in course.toml, or add --times FILE.",
        ),
        (
            "Arrival time unknown, so not penalized",
            summary.time_unknown,
            "To give the times, add --times FILE.",
        ),
        (
            "Work changed under a mark",
            summary.overtaken_marks,
            f"Look at it again with: {command_line(f'mark {name}')}",
        ),
        (
            "Written answers to mark",
            summary.to_mark,
            f"Read them with: {command_line(f'mark {name}')}",
        ),
        (
            "Answers held, because the file has other numbers than the student's, or names none",
            summary.other_numbers,
            f"To judge them on those: {command_line(f'regrade {name} ID --accept-numbers')}."
            f" Or mark them: {command_line(f'mark {name}')}",
        ),
        (
            "Handed in after held feedback was shown, which doesn't count",
            summary.after_feedback,
            f"To count it: {command_line(f'extend {name} ID UNTIL')}, or allow_retries = true",
        ),
        (
            "Changed a one-guess answer after its verdict went out, which doesn't count",
            summary.guessed_again,
            f"If they never saw it: {command_line(f'mark {name} ID PART POINTS')}",
        ),
        (
            "Needs a library that is not installed here, so no grade yet",
            summary.needs_libraries,
            _installing(summary.libraries, name),
        ),
        (
            "The exercise's parts or points have changed, so no grade yet",
            summary.outdated,
            f"Judge the work again with: {command_line(f'regrade {name}')}",
        ),
        (
            "Grader error, so no grade yet",
            summary.grader_errors,
            _mending(summary.causes, name),
        ),
        ("Files may hold work that was not looked for, so no grade yet", summary.unread, ""),
    ):
        _section(title, students, err, advice)
    show_unread(course, assignment, err=err)
    if changed := outdated(course, assignment):
        say(f"\nChanged since grading: {', '.join(changed)}", bold=True, err=err)
        say(f"  See who that affects with: {command_line(f'regrade {name}')}", err=err)

    line = f"\n{len(summary.totals):,} of {count(summary.students, 'student')} with a grade"
    if totals := summary.totals:
        line += (
            f": mean {statistics.fmean(totals):.1f}, median {statistics.median(totals):.1f}, "
            f"out of {terminal.points(summary.max_total)}"
        )
    say(f"{line}.", bold=True, err=err)
    say(f"Next: {command_line(f'report {name}')}", err=err)


def show_unread(course: Course, assignment: Assignment, *, err: bool = False) -> None:
    name, found = assignment.name, unread(course, assignment)
    if not found:
        return
    say(f"\n{name} has changed, so files that were read before may hold work", bold=True, err=err)
    lacking = [each for each in found if each.lacks_files]
    downloads = [" ".join(map(quoted, each.download)) or "DOWNLOAD" for each in lacking]
    for paths in dict.fromkeys(downloads or [""]):
        say(f"  → To count them: {command_line(f'grade {name} {paths}'.rstrip())}", err=err)
    if lacking:
        say("  → If you no longer have a download, add --skip-unused in its place.", err=err)


def _mending(causes: dict[str, tuple[str, str]], name: str) -> str:
    lines = ["Mend the cause (`bayeslab verify` checks a pack), and run this again."]
    for cause, (student, part) in list(causes.items())[:SHOWN]:
        replay = command_line(f"replay {name} {quoted(student)} {part}")
        lines += [f"    {cause}", f"      To see the calls and their answers: {replay}"]
    if len(causes) > SHOWN:
        lines.append(f"    and {len(causes) - SHOWN:,} more")
    return "\n".join(lines)


def _installing(modules: set[str], name: str) -> str:
    tops = sorted({module.partition(".")[0] for module in modules})
    if not tops:
        return ""
    install = install_command(PACKAGES.get(module, module) for module in tops)
    return (
        f"Missing: {', '.join(tops)}. A name may be a student's own file, "
        "which they must hand in with their work.\n"
        "    Anyone can publish a package under such a name, so install only names that you know:\n"
        f"      {install}\n"
        "    Then run this command again. Or let the results stand as they are:\n"
        f"      {command_line(f'grade {name} --accept-missing-libraries')}"
    )


def _section(
    title: str, students: Sequence[Student], err: bool, advice: str = "", limit: int | None = SHOWN
) -> None:
    if not students:
        return
    shown = students[:limit]
    say(f"\n{title} ({len(students):,})", bold=True, err=err)
    width = max(len(student.id) for student in shown)
    for student in shown:
        say(f"  {student.id:{width}}  {student.name}".rstrip(), err=err)
    if len(shown) < len(students):
        say(f"  and {len(students) - len(shown):,} more", err=err)
    if advice:
        say(f"  → {advice}", err=err)
