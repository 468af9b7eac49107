import click
from msgspec.structs import replace

from bayeslab.commands._course import command_line, count, open_course
from bayeslab.course.deadlines import show_time
from bayeslab.course.folder import Course
from bayeslab.course.lti_links import Links, Platform
from bayeslab.errors import UserError
from bayeslab.lti import require_extra
from bayeslab.lti.joining import settle
from bayeslab.lti.origins import origin_of
from bayeslab.lti.overview import PROGRESS_LABELS, PlatformOverview, overview, try_again
from bayeslab.lti.registering import (
    Endpoints,
    invitation,
    pasted_registration,
    tool_urls,
    usual_endpoints,
)
from bayeslab.lti.seals import connection_code
from bayeslab.server.addresses import checked_address, last_address
from bayeslab.terminal import say, say_table

client_option = click.option("--client-id", help="Which registration, if there are several.")


@click.group("lti", invoke_without_command=True)
@click.pass_context
def command(ctx: click.Context) -> None:
    """Open the course from an LMS, with its roster, and send the grades back.

    On its own, this shows what is connected and which grades wait. `bayeslab serve` does the
    sending.
    """
    require_extra()
    if ctx.invoked_subcommand:
        return
    course = open_course()
    found = overview(course)
    if not found.platforms:
        say(f"No LMS is registered. Start with: {command_line('lti register URL')}")
        return
    for platform in found.platforms:
        _show_platform(course, platform)
    if found.doubts:
        say("\nNot matched to the roster, so unable to sign in", bold=True)
        for doubt in found.doubts:
            member, who = doubt.member, " or ".join(doubt.candidates) or "anyone"
            say(f"  {member.subject}  {member.name}  {member.email}: may be {who}. {doubt.reason}")
        say(f"  → Settle each with: {command_line('lti match LMS_USER STUDENT')}")
    if problems := [
        (name, d.student, d.state, d.problem) for name, d in found.undelivered if d.problem
    ]:
        say()
        say_table(("assignment", "student", "state", "why"), problems)
    say(f"\nThe code that connects a class: {connection_code(course)}")


def _show_platform(course: Course, shown: PlatformOverview) -> None:
    ours, zone = shown.platform.registration, course.settings.zone
    say(f"{ours.origins[0]}, client id {ours.client_id}", bold=True)
    if shown.paused_until:
        say(f"Paused until {show_time(shown.paused_until, zone)}: {shown.platform.problem}")
    if not shown.classes:
        say("No class is connected. Open the tool from your course in the LMS, and give the code.")
    for each in shown.classes:
        lms_class = each.lms_class
        say(f"\nClass {lms_class.id}, {lms_class.title}: {count(each.students, 'student')}")
        if lms_class.problem:
            say(lms_class.problem)
        if each.columns:
            rows = [
                [name, *(str(n[state]) for state in PROGRESS_LABELS)] for name, n in each.columns
            ]
            say_table(["assignment", *map(str.lower, PROGRESS_LABELS.values())], rows)


@command.command()
@click.argument("lms_url", metavar="LMS_URL")
@click.option("--url", help="The course server's public address. [default: where it last ran]")
@click.option("--client-id", help="From the LMS, to register by pasting values.")
@click.option("--deployment", "deployments", multiple=True, help="From the LMS. May be repeated.")
@click.option(
    "--lms",
    type=click.Choice(["canvas", "moodle"], case_sensitive=False),
    help="Fills in the next four.",
)
@click.option("--issuer", default="", help="Also called the platform id.")
@click.option("--login-url", default="", help="The LMS's authentication request URL.")
@click.option("--token-url", default="", help="The LMS's access token URL.")
@click.option("--keys-url", default="", help="The LMS's public keyset URL.")
@click.option("--audience", default="", help="Of token requests, if it is not the token URL.")
def register(
    lms_url: str,
    url: str | None,
    client_id: str | None,
    deployments: tuple[str, ...],
    lms: str | None,
    audience: str,
    **given: str,
) -> None:
    """Register with the LMS at LMS_URL.

    Without --client-id, this prints what the LMS's administrator needs.
    """
    course, lms_url = open_course(), lms_url.strip().rstrip("/")
    address = checked_address(url) if url else last_address(course)
    if client_id:
        usual = usual_endpoints(lms, lms_url)._asdict()
        endpoints = Endpoints(**{name: given[name].strip() or usual[name] for name in usual})
        ids = [deployment.strip() for deployment in deployments]
        registration = pasted_registration(lms_url, client_id.strip(), ids, endpoints, audience)
        Links(course).register(registration)
        say(f"Registered with {registration.origins[0]}.")
    elif deployments or audience or any(given.values()):
        raise UserError("Give --client-id with the LMS's other values.")
    else:
        if origin_of(address).startswith("http:") and origin_of(lms_url).startswith("https:"):
            raise UserError(
                f"The LMS can't reach {address}. Give the server's public https address with --url."
            )
        urls = tool_urls(address)
        say("Give this registration link to the LMS's administrator. It works once, for two weeks,")
        say("and the server must be running.")
        say(f"\n  {invitation(course, address, lms_url)}\n")
        say(
            "Or they can type these, and give you a client id and a deployment id for this command:"
        )
        say(f"\n  Tool URL and redirection URI  {urls['launch']}")
        say(f"  Login URL                     {urls['login']}")
        say(f"  Public keyset URL             {urls['keys']}\n")
    say(f"Then open the tool in your LMS course, and give the code {connection_code(course)}")


def _platform(links: Links, client_id: str | None) -> Platform:
    every = links.platforms().values()
    fits = [each for each in every if client_id in (None, each.registration.client_id)]
    if len(fits) != 1:
        ids = ", ".join(each.registration.client_id for each in every)
        raise UserError(f"Choose with --client-id from: {ids}." if ids else "No LMS is registered.")
    return fits[0]


@command.command()
@click.option("--deployment", "deployments", multiple=True, help="Another deployment id.")
@click.option("--address", "addresses", multiple=True, help="Another address of the same LMS.")
@client_option
def allow(deployments: tuple[str, ...], addresses: tuple[str, ...], client_id: str | None) -> None:
    """Add a deployment or an address to a registration."""
    course = open_course()
    links = Links(course)
    old = _platform(links, client_id).registration
    new = replace(
        old,
        deployments=list(dict.fromkeys([*old.deployments, *map(str.strip, deployments)])),
        origins=list(dict.fromkeys([*old.origins, *map(origin_of, addresses)])),
    )
    links.register(new)
    try_again(course)
    say(
        f"Deployments: {', '.join(new.deployments) or 'none'}. Addresses: {', '.join(new.origins)}."
    )


@command.command()
@click.argument("subject", metavar="LMS_USER")
@click.argument("who", metavar="[STUDENT]", required=False)
@click.option("--new", is_flag=True, help="Enrol them as a new student.")
def match(subject: str, who: str | None, new: bool) -> None:
    """Say which student an account in the LMS is.

    LMS_USER is the id that `bayeslab lti` lists or, to correct a match, the roster id of the
    student whom the account now signs in as.
    """
    if bool(who) == new:
        raise click.UsageError("Give either a student or --new.")
    course = open_course()
    student = settle(course, subject, course.roster.find(who) if who else None)
    say(f"That account now signs in as {student}.")


@command.command()
@click.option("--all", "everything", is_flag=True, help="Send the grades that have arrived, too.")
def retry(everything: bool) -> None:
    """Have the server read the class list and send what waits or was refused."""
    try_again(open_course(), sent_too=everything)
    say("The server will do so now, or when it next starts.")


@command.command()
@click.option("--class", "number", type=int, help="Disconnect only the class with this number.")
@client_option
@click.confirmation_option(prompt="Stop sign-ins and grades? Students and their work are kept.")
def remove(number: int | None, client_id: str | None) -> None:
    """Forget a registration, or disconnect one class."""
    links = Links(open_course())
    if number is None:
        links.unregister(_platform(links, client_id).id)
    elif number in links.classes():
        links.disconnect(number)
    else:
        raise UserError(f"There is no class {number}. `bayeslab lti` lists them.")
    say("Removed. The grades that the LMS has stay there.")
