"""Times moving to the next answer on the marking page, as a browser does it.

    python benchmarks/marking.py [STUDENTS ...]

Each student has a notebook with a figure and a written answer. One in ten gives the same answer.
A move is the save, the request for the next answer, and its page. No work is judged or sent over a
network: the answers are stored with their verdicts, and the requests go straight to the app.
"""

import base64
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "tests"))

from bayeslab.course.scores import standings
from bayeslab.server import quotas
from support_course import command
from support_marking import (
    QUESTION,
    Visitor,
    figure,
    make_app,
    make_essay_course,
    token_for,
    value_of,
    write_essay,
)
from timing import row

MOVES = 100
FIGURE_BYTES = 30_000
TEXT = r"The variance $\frac{{\theta(1-\theta)}}{{n + {}}}$ falls as the data outweigh the prior. "


def measure(size: int, folder: Path) -> None:
    rng = random.Random(size)
    course = make_essay_course(folder, {f"s{number:05}": "A" for number in range(size)})
    course.blank("essay")
    with course.db.transaction():
        for number, student in enumerate(list(course.roster)):
            png = figure(base64.b64encode(rng.randbytes(FIGURE_BYTES)).decode())
            answer = (5 * TEXT.format(number), [png]) if number % 10 else ("I don't know.",)
            write_essay(course, student.id, *answer)
    for item in range(1, 6):
        command(course, "rubric", "first", "why", "--add", 0.5, f"Point {item}")
    quotas.REQUESTS_A_MINUTE = 10 * MOVES
    marker = Visitor(make_app(course), token_for(course, "instructor", "Marker"))
    start = f"/teach/first/marking/{QUESTION}"

    def timed(action):
        before = time.perf_counter(), time.process_time()
        done = action()
        return done, (time.perf_counter() - before[0], time.process_time() - before[1])

    def move(page):
        path, version = page.request.path, value_of("version", page.text)
        saved = marker.post(path, {"Accept": "application/json"}, version=version, item=[1, 3])
        assert saved.json["points"] == "1"
        return marker.get(f"{start}?after={path.rpartition('/')[2]}")

    page, first = timed(lambda: marker.get(start))
    _, everyone = timed(lambda: list(standings(course, course.assignment("first"))))
    moves = []
    for _ in range(min(MOVES, size // 2)):
        page, taken = timed(lambda page=page: move(page))
        moves.append(taken)
    for clock, label in enumerate(("wall", "CPU")):
        times = sorted(1000 * taken[clock] for taken in moves)
        figures = (
            f"median {statistics.median(times):.0f} ms, 95% under "
            f"{times[int(0.95 * len(times))]:.0f} ms, slowest {times[-1]:.0f} ms; first answer "
            f"{first[clock]:.1f} s; reading every total once {1000 * everyone[clock]:.0f} ms"
        )
        row(f"next answer, {size:,} students, {label}", figures)


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or [200, 2000]):
        with tempfile.TemporaryDirectory() as folder:
            measure(size, Path(folder))
