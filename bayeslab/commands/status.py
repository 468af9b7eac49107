import click
import msgspec

from bayeslab.learner.linking import linked_server
from bayeslab.learner.workspace import Workspace
from bayeslab.receipts import AssignmentProgress
from bayeslab.terminal import points, say, warn


@click.command("status")
@click.option("--json", "as_json", is_flag=True, help="Print it as JSON.")
def command(as_json: bool) -> None:
    """Show your due dates, scores and attempts, from your course's server."""
    status = linked_server(Workspace.find(), warn).status()
    if as_json:
        click.echo(msgspec.json.encode(status))
        return
    say(f"{status.course}: {status.name}", bold=True)
    for assignment in status.assignments:
        show(assignment)
    if not status.assignments:
        say("Nothing has been released yet.")


def score(earned: float | None, most: float, otherwise: str) -> str:
    return otherwise.lower() if earned is None else f"{points(earned)} of {points(most)}"


def show(assignment: AssignmentProgress) -> None:
    say()
    total = score(assignment.total, assignment.max_total, assignment.label)
    say(f"{assignment.name}: {total}", bold=True)
    facts = {
        f"due {assignment.due}": assignment.due,
        "with your extension": assignment.extended,
        f"{'closed' if assignment.closed else 'closes'} {assignment.close}": assignment.close,
        f"feedback after {assignment.held_until}": assignment.held_until,
        f"{points(assignment.penalty)} off for lateness": assignment.penalty,
    }
    if said := [fact for fact, holds in facts.items() if holds]:
        say(f"  {', '.join(said)}", dim=True)
    for notice in [] if assignment.closed else assignment.notices:
        say(f"  {notice}", dim=True)
    width = max(len(item.name) for item in assignment.items)
    for item in assignment.items:
        left = item.attempts_left
        attempts = "" if left is None else f"{left} attempt{'s' * (left != 1)} left"
        earned = score(item.score, item.max_score, item.label)
        say(f"  {item.name:{width}}  {earned:16}  {attempts}".rstrip())
