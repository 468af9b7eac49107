import click

from bayeslab.commands._course import open_course, unconfined_option
from bayeslab.course.deadlines import show_time
from bayeslab.course.folder import Course
from bayeslab.course.records import StoredWork
from bayeslab.course.scores import standing
from bayeslab.errors import UserError
from bayeslab.terminal import say


@click.command("replay")
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("who", metavar="STUDENT")
@click.argument("only", metavar="[EXERCISE|PART]", required=False)
@click.option("--wrong", is_flag=True, help="Leave out the cases that were right.")
@unconfined_option
def command(name: str, who: str, only: str | None, wrong: bool, unconfined: bool) -> None:
    """Run a student's stored work on the hidden cases, and show each call and its answer.

    The whole class is graded on these cases, so don't pass them on. No grade changes.
    """
    from bayeslab.judge.pool import JudgePool

    course = open_course()
    assignment, student = course.assignment(name), course.roster.find(who)
    counted = [item.work for item in standing(course, assignment, student).items if item.work]
    if not counted:
        raise UserError(f"{student.id} has no stored work on {name}. Run `bayeslab grade` first.")

    def is_meant(work: StoredWork, part: str) -> bool:
        return only in (None, work.exercise, part, f"{work.exercise}.{part}")

    chosen = [
        work
        for work in counted
        if any(is_meant(work, part) for part in course.library.item(work.exercise).part_ids)
    ]
    if not chosen:
        handed_in = ", ".join(work.exercise for work in counted)
        raise UserError(f"{only!r} is not in what {student.id} handed in: {handed_in}.")
    with JudgePool(course.keyring, [course.folder], jobs=1, unconfined=unconfined) as pool:
        for work in chosen:
            introduce(course, work)
            part = None
            for case in pool.replay(course.task(work)).result():
                if not is_meant(work, case.part) or (wrong and case.right):
                    continue
                if case.part != part:
                    say(f"\n{(part := case.part)}", bold=True)
                say(f"  {'right' if case.right else 'WRONG'}  {case.call}  [{case.kind}]")
                say(f"         got  {case.got}")
                if not case.right:
                    say(f"         want {case.want}")
            say()


def introduce(course: Course, work: StoredWork) -> None:
    arrived = work.submission.arrived_at
    when = f"at {show_time(arrived, course.settings.zone)}" if arrived else "at an unknown time"
    say(f"{work.exercise}: {work.file_name}, handed in {when}", bold=True)
    task = course.task(work)
    numbers = course.keyring.drawn(task.draw).grading(work.exercise).variants[task.variant].numbers
    if numbers:
        say("Own numbers: " + ", ".join(f"{name} = {value}" for name, value in numbers.items()))
    if work.result and work.result.version != course.library.item(work.exercise).version:
        say("The exercise has changed since this was graded. These are the cases it has now.")
