"""An exercise as one student gets it: the statement, the starter and its files."""

from flask import Blueprint, Response, abort, url_for

from bayeslab.course.preview import preview
from bayeslab.handout import grading_rules, own_files, render, statement_cells
from bayeslab.handout.edition import zipped
from bayeslab.handout.leaks import refuse_leaks
from bayeslab.handout.pictures import images_in
from bayeslab.keys import Key
from bayeslab.keys.parts import parts_in
from bayeslab.pack import Exercise, Item
from bayeslab.pack.stubs import StubCell
from bayeslab.server.context import download, me, now, page, site, visible_assignment
from bayeslab.server.roles import open_to
from bayeslab.server.typesetting import blocks_of, docstring_html

views = Blueprint("exercises", __name__, url_prefix="/assignments/<name>")


def dealt(name: str, item: str) -> tuple[Item, Key, int]:
    """An item of a released assignment, its key without answers, and the student's variant."""
    course, assignment = site().course, visible_assignment(name)
    if item not in assignment.items:
        abort(404)
    keyring = course.keyring_for(assignment)
    found, key = course.library.item(item), keyring.practice(item)
    if isinstance(found, Exercise):
        refuse_leaks(found, course.library)
    return found, key, keyring.variant_of(me().id)


def own_file(name: str, item: str, form: str) -> bytes:
    found, key, variant = dealt(name, item)
    if form == "ipynb" and isinstance(found, Exercise) and site().picture(found, key, variant):
        with site().drawing:
            return render(found, key, variant, form, me().id, name, illustrated=True)
    return render(found, key, variant, form, me().id, name)


@views.get("/exercises/<item>")
@open_to("student")
def statement(name: str, item: str) -> str:
    exercise, key, variant = dealt(name, item)
    if not isinstance(exercise, Exercise):
        abort(404)
    files, parts = own_files(exercise, key, variant), parts_in(exercise, key, variant)
    links = {path: url_for(".data_file", name=name, item=item, path=path) for path in files}
    cells = statement_cells(exercise, key, variant)
    if picture := site().picture(exercise, key, variant):
        cells.insert(1, StubCell("markdown", picture.markdown()))
    return page(
        "statement",
        assignment=visible_assignment(name),
        item=exercise,
        outlook=preview(site().course, visible_assignment(name), me().id, now()).items[item],
        blocks=blocks_of(cells, parts),
        parts=parts,
        options=key.variants[variant].options,
        files={path: (links[path], len(data)) for path, data in files.items()},
        addresses=links
        | images_in(files),  # which go into the page, as files are served only to save
        rules=grading_rules(exercise, key, in_browser=True),
        docstring_html=docstring_html,
    )


@views.get("/exercises/<item>/<path:path>")
@open_to("student")
def data_file(name: str, item: str, path: str) -> Response:
    files = own_files(*dealt(name, item))
    return download(path.rpartition("/")[2], files[path]) if path in files else abort(404)


@views.get("/files/<item>.<any(py, ipynb):form>")
@open_to("student")
def starter(name: str, item: str, form: str) -> Response:
    return download(f"{item}.{form}", own_file(name, item, form))


@views.get("/files/<item>.zip")
@open_to("student")
def data_files(name: str, item: str) -> Response:
    """A zip keeps their folders, which single downloads lose."""
    return download(f"{item}-files.zip", zipped(own_files(*dealt(name, item))))


@views.get("/handout")
@open_to("student")
def handout(name: str) -> Response:
    return download(f"{name}.zip", site().handout(visible_assignment(name)))
