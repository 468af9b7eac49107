"""Quizzes as question banks for an LMS, or as exam papers."""

from pathlib import Path

from bayeslab.errors import UserError
from bayeslab.files import write_atomically
from bayeslab.pack import Quiz
from bayeslab.quiz.export.banks import draw_bank
from bayeslab.quiz.export.canvas import canvas_files
from bayeslab.quiz.export.exam import exam_files
from bayeslab.quiz.export.moodle import moodle_files

WRITERS = {"moodle-xml": moodle_files, "canvas-qti": canvas_files, "exam": exam_files}
FORMATS = tuple(WRITERS)
MAX_VARIANTS = 1000


def export_quizzes(
    quizzes: list[Quiz], format: str, variants: int, seed: str, out: Path
) -> list[Path]:
    """Write into the folder `out`. A seed gives the same questions in every format."""
    if format not in WRITERS:
        raise UserError(f"Quizzes can't be written as {format!r}. Use {', '.join(FORMATS)}.")
    if not 1 <= variants <= MAX_VARIANTS:
        raise UserError(f"Ask for 1 to {MAX_VARIANTS} variants, not {variants}.")
    if not quizzes:
        raise UserError("There is no quiz to export. `bayeslab list` shows the topics.")
    if out.is_file():
        raise UserError(f"{out} is a file. Give a folder to write the quizzes into.")
    banks = [draw_bank(quiz, variants, seed) for quiz in dict.fromkeys(quizzes)]
    files = {out / name: data for name, data in WRITERS[format](banks).items()}
    for path, data in files.items():
        write_atomically(path, data)
    return list(files)
