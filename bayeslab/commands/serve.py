import sys

import click

from bayeslab.commands._course import (
    author,
    command_line,
    jobs_option,
    open_course,
    unconfined_option,
)
from bayeslab.course import tokens
from bayeslab.course.folder import Course
from bayeslab.server import addresses
from bayeslab.terminal import say


@click.command("serve")
@click.option("--port", type=click.IntRange(0, 65535), default=addresses.DEFAULT_PORT)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--url", help="The https:// address at which a proxy shows the server to students.")
@jobs_option
@unconfined_option
def command(port: int, host: str, url: str | None, jobs: int | None, unconfined: bool) -> None:
    """Run the course server, on port 8000 unless told otherwise. Ctrl-C stops it."""
    course = open_course()
    for name in course.settings.assignments:
        course.assignment(name)
    public = addresses.checked_address(url) if url else ""
    from bayeslab.server.serving import is_loopback, listen, serve

    with listen(host, port) as listener:
        bound, port = listener.getsockname()[:2]
        local = f"http://[{bound}]:{port}" if ":" in bound else f"http://{bound}:{port}"
        address = public or local
        if not is_loopback(listener) and not address.startswith("https:"):
            say(
                "Warning: other machines can reach this server without TLS, so anyone on the "
                "network can read a browser's token. Put it behind a proxy, and give --url.",
                err=True,
            )

        addresses.remember_address(course, address)  # now, for links issued while it prepares

        def announce() -> None:
            say(f"Serving {course.settings.title} at {local}" + f" for {public}" * bool(public))
            suggest_links(course, address)

        say("Preparing the keys and the graders…", err=True)
        serve(course, listener, address, jobs=jobs, unconfined=unconfined, on_ready=announce)


def suggest_links(course: Course, address: str) -> None:
    roles = {holder.role for holder, works in tokens.holders(course).items() if works}
    if "instructor" not in roles:
        if sys.stdout.isatty():  # anything else may be a log
            token = tokens.issue(course, tokens.Holder("instructor", author()))
            say(f"Your private link, shown only now: {addresses.link(address, token)}")
        else:
            say(f"For your own link: {command_line('tokens issue --instructor NAME')}")
    if "student" not in roles:
        say(f"For the students' links: {command_line('tokens issue --out links.csv')}")
