"""Quizzes as question banks for an LMS, or as exam papers."""

import secrets
from pathlib import Path

from bayeslab.errors import UserError
from bayeslab.files import write_atomically
from bayeslab.pack import Quiz
from bayeslab.quiz.export.banks import draw_bank
from bayeslab.quiz.export.canvas import canvas_files
from bayeslab.quiz.export.exam import exam_files
from bayeslab.quiz.export.moodle import moodle_files

LMS_WRITERS = {"moodle-xml": moodle_files, "canvas-qti": canvas_files}
FORMATS = (*LMS_WRITERS, "exam")
MAX_VARIANTS = 1000


def export_quizzes(
    quizzes: list[Quiz],
    format: str,
    variants: int,
    secret: str,
    out: Path,
    name: str = "",
    date: str = "",
) -> list[Path]:
    """Write into the folder `out`. A secret and a name give the same questions in every format.

    With no name, the questions are new each time.
    """
    if format not in FORMATS:
        raise UserError(f"Quizzes can't be written as {format!r}. Use {', '.join(FORMATS)}.")
    if not 1 <= variants <= MAX_VARIANTS:
        raise UserError(f"Ask for 1 to {MAX_VARIANTS} variants, not {variants}.")
    if not quizzes:
        raise UserError("There is no quiz to export. `bayeslab list` shows the topics.")
    if out.is_file():
        raise UserError(f"{out} is a file. Give a folder to write the quizzes into.")
    name = " ".join(name.split())
    seed = f"{secret}/{name.casefold() or secrets.token_hex(16)}"
    banks = [draw_bank(quiz, variants, seed) for quiz in dict.fromkeys(quizzes)]
    written = exam_files(banks, name, date) if format == "exam" else LMS_WRITERS[format](banks)
    files = {out / file_name: data for file_name, data in written.items()}
    for path, data in files.items():
        write_atomically(path, data)
    return list(files)
