"""One student's own script or notebook, and the files that go beside it."""

from typing import Any

from bayeslab.handout.leaks import without_backups
from bayeslab.handout.passages import Passage, passages
from bayeslab.handout.pictures import picture_of
from bayeslab.keys import Key
from bayeslab.markup import to_text
from bayeslab.pack import Exercise
from bayeslab.resources import templates
from bayeslab.work import Header

LEARNER_KIT = "bayeslab-kit.zip"


def kit_name(assignment: str) -> str:
    """The zip that a notebook's set-up cell installs."""
    return f"{assignment}.zip" if assignment else LEARNER_KIT


def own_files(item: object, key: Key, variant: int) -> dict[str, bytes]:
    """What goes beside a student's starter, by relative path."""
    shared = without_backups(item) if isinstance(item, Exercise) else {}
    return shared | key.variants[variant].files


def statement(item: object, key: Key, variant: int, illustrated: bool = False) -> str:
    """Everything that the student reads, as Markdown."""
    found = _joined(passages(item, key, variant))
    if illustrated:
        found = _illustrated(found, item, key, variant)
    return "\n\n".join(f"```python\n{p.text}\n```" if p.is_code else p.text for p in found)


def render(
    item: object,
    key: Key,
    variant: int,
    format: str,
    student: str = "",
    assignment: str = "",
    illustrated: bool = False,
) -> bytes:
    """`illustrated` gives a notebook the exercise's picture, which takes a moment to draw."""
    header = Header(key.exercise, variant, student, assignment)
    if format == "py":
        pieces = [
            f"# %%\n{p.text}" if p.is_code else f"# %% [markdown]\n{_commented(to_text(p.text))}"
            for p in _joined(passages(item, key, variant))
        ]
        return "\n\n".join([header.line(), *pieces]).encode() + b"\n"
    found = passages(item, key, variant, notebook=True)
    return _notebook(
        _illustrated(found, item, key, variant) if illustrated else found, item, header
    )


def _notebook(found: list[Passage], item: object, header: Header) -> bytes:
    import nbformat.v4 as v4

    notebook: Any = v4
    exercise = item if isinstance(item, Exercise) else None
    arguments = f'"{header.exercise}", variant={header.variant}'
    arguments += f', handout="{kit_name(header.assignment)}"' * bool(header.assignment)
    set_up = (
        templates()
        .get_template("handout/setup_cell.txt")
        .render(
            header=header, kit=kit_name(header.assignment), exercise=exercise, arguments=arguments
        )
    )
    cells = []
    for passage in found:
        cells.append((passage.is_code, passage.text.strip("\n")))
        cells += [(True, f'bayeslab.check("{passage.part}")')] * bool(passage.part)
    first_code = next((at for at, (is_code, _) in enumerate(cells) if is_code), len(cells))
    cells.insert(first_code if exercise else 1, (True, set_up.strip()))
    cells.append((True, f"bayeslab.check({arguments})"))
    made = {False: notebook.new_markdown_cell, True: notebook.new_code_cell}
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    text: str = notebook.writes(
        notebook.new_notebook(
            cells=[made[is_code](text, id=f"cell-{n}") for n, (is_code, text) in enumerate(cells)],
            metadata={"kernelspec": kernel, "language_info": {"name": "python"}},
        )
    )
    return text.encode() + b"\n"


def _joined(found: list[Passage]) -> list[Passage]:
    """A script has no check cells, so it keeps the stub's own cells."""
    cells: list[Passage] = []
    for passage in found:
        if passage.continues and cells[-1].is_code:
            cells[-1] = Passage(True, f"{cells[-1].text}\n{passage.text}")
        else:
            cells.append(passage._replace(text=passage.text.strip("\n")))
    return cells


def _illustrated(found: list[Passage], item: object, key: Key, variant: int) -> list[Passage]:
    picture = picture_of(item, key, variant) if isinstance(item, Exercise) else None
    return [found[0], Passage(False, picture.markdown()), *found[1:]] if picture else found


def _commented(text: str) -> str:
    return "\n".join(f"# {line}".rstrip() for line in text.strip().split("\n"))
