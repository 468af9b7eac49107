"""A deadline rush on `foundations`, over loopback, with one `kill -9` and a restart.

    python benchmarks/rush.py --students 500 --seconds 60

Each made-up student does what `bayeslab submit` does: asks for their status, uploads five files
and waits for the feedback. Exits with 1 if work is lost, doubled or misgraded, or if receipts
miss their target.
"""

import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import click

from bayeslab.course import tokens
from bayeslab.course.create import create_course
from bayeslab.files import digest_of
from bayeslab.handout.edition import zipped
from bayeslab.keys.solutions import solution_source
from bayeslab.learner.remote import Remote

ASSIGNMENT = "foundations"
SHARE_MISTAKEN = 0.3
TARGET_MS = 250


@dataclass
class Student:
    id: str
    token: str
    files: dict[str, bytes]
    mistaken: dict[str, dict[str, str]]
    receipt: object = None
    began: float = 0
    sent: float = 0
    received: float = 0
    graded: float = 0


class Server:
    def __init__(self, folder):
        self.folder, self.port = folder, 0

    def start(self):
        command = [sys.executable, "-u", "-m", "bayeslab", "-C", str(self.folder), "serve"]
        self.process = subprocess.Popen(
            [*command, "--port", str(self.port)], stdout=subprocess.PIPE, text=True
        )
        if not (found := re.search(r"http://127\.0\.0\.1:(\d+)", self.process.stdout.readline())):
            raise click.ClickException("The server didn't start.")
        self.address, self.port = found[0], int(found[1])


def made_up(course, name, rng):
    files, mistaken, variant = {}, {}, course.keyring.variant_of(name)
    for item in course.assignment(ASSIGNMENT).items:
        key, mistakes = course.keyring.grading(item), {}
        if rng.random() < SHARE_MISTAKEN:
            known = [(part, m.name) for part, cases in key.parts.items() for m in cases.mistakes]
            mistakes = mistaken[item] = dict([rng.choice(known)])
        source = solution_source(course.library.item(item), key, variant, mistakes)
        files[f"{item}.py"] = f"{source}# {name}\n".encode()  # no two files are the same
    return Student(name, tokens.issue(course, tokens.Holder("student", name)), files, mistaken)


def hand_in(address, student, files, at, give_up):
    parcel, remote = zipped(files), Remote(address, student.token)
    time.sleep(max(at - time.monotonic(), 0))
    student.began = time.monotonic()
    remote.status(patiently=True)
    student.sent = time.monotonic()
    student.receipt = remote.submit(ASSIGNMENT, "submission.zip", parcel)
    student.received = time.monotonic()
    for receipt in remote.follow(student.receipt):
        if not receipt.waiting:
            student.graded = time.monotonic()
        if time.monotonic() > give_up:
            break


def idle_seconds(address, student, give_up):
    """From upload to feedback, the student's own code included: all files, then each alone."""
    uploads = {"all": student.files} | {name: {name: data} for name, data in student.files.items()}
    seconds = {}
    for name, files in uploads.items():
        hand_in(address, student, files, 0, give_up)
        seconds[name] = round(student.graded - student.sent, 2)
    return seconds


def faults(course, students):
    found = {"lost": 0, "doubled": 0, "ungraded": 0, "misgraded": 0}
    book = course.gradebook
    for student in students:
        works = book.work_in(student.receipt.id) if student.receipt else []
        stored = {digest_of(book.data(work)) for work in works}
        found["lost"] += stored != set(map(digest_of, student.files.values()))
        found["doubled"] += len(book.submissions(ASSIGNMENT, student.id)) > 1
        for work in works:
            made = student.mistaken.get(work.exercise)
            settled = work.result and work.result.settled
            if not settled or work.result.faultless == bool(made):
                found["misgraded" if settled else "ungraded"] += 1
                parts = work.result.parts if work.result else []
                told = {part.id: part.message for part in parts if part.status != "passed"}
                click.echo(f"{student.id} {work.exercise}: made {made}, told {told}", err=True)
    return found


def spread(values):
    if len(values) < 2:
        return None
    p95 = statistics.quantiles(values, n=20, method="inclusive")[-1]
    figures = {"median": statistics.median(values), "p95": p95, "max": max(values)}
    return {"count": len(values)} | {name: round(value, 1) for name, value in figures.items()}


def rush(server, students, seconds, give_up, rng):
    start = time.monotonic() + 1
    with ThreadPoolExecutor(len(students)) as threads:
        times = [start + rng.uniform(0, seconds) for _ in students]
        visits = [
            threads.submit(hand_in, server.address, student, student.files, at, give_up)
            for student, at in zip(students, times, strict=True)
        ]
        time.sleep(max(start + seconds / 2 - time.monotonic(), 0))
        killed = time.monotonic()
        server.process.kill()
        server.process.wait()
        server.start()
        back = time.monotonic()
    answered = [student for student in students if student.receipt]
    outside = [s for s in answered if s.received < killed or s.began > back]
    caught = [s for s in answered if s not in outside]
    return {
        "restart_seconds": round(back - killed, 1),
        "receipt_ms_outside_restart": spread([1000 * (s.received - s.began) for s in outside]),
        "receipt_seconds_across_restart": spread([s.received - s.began for s in caught]),
        "feedback_seconds": spread([s.graded - s.sent for s in answered if s.graded]),
        "all_graded_after_seconds": round(time.monotonic() - start, 1),
        "client_errors": [str(visit.exception()) for visit in visits if visit.exception()][:5],
    }


@click.command(help=__doc__)
@click.option("--students", "size", type=click.IntRange(4, 1000), default=500, show_default=True)
@click.option("--seconds", type=click.FloatRange(1, 600), default=60, show_default=True)
@click.option("--limit", type=click.FloatRange(1, 3600), default=900, help="Give up after this.")
def main(size, seconds, limit):
    rng = random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        names = [f"s{number:04}" for number in range(size + 2)]
        roster = Path(scratch, "roster.csv")
        roster.write_text("id,name,email\n" + "".join(f"{n},{n},{n}@example.edu\n" for n in names))
        course = create_course(Path(scratch, "course"), roster)
        first, second, *students = (made_up(course, name, rng) for name in names)
        server = Server(course.folder)
        server.start()
        try:
            give_up = time.monotonic() + limit
            report = {"students": size, "seconds": seconds}
            report["idle_seconds_first"] = idle_seconds(server.address, first, give_up)
            report["idle_seconds_later"] = idle_seconds(server.address, second, give_up)
            report |= rush(server, students, seconds, give_up, rng)
        finally:
            server.process.terminate()
            server.process.wait()
        found = faults(course, students)
    click.echo(json.dumps(report | found, indent=1))
    receipts = report["receipt_ms_outside_restart"]
    quick = receipts and receipts["p95"] < TARGET_MS
    sys.exit(0 if quick and not report["client_errors"] and not any(found.values()) else 1)


if __name__ == "__main__":
    main()
