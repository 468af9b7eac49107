"""Seeded properties of the reader of scripts and notebooks."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayeslab.errors import UserError
from bayeslab.work import read_work
from support_judge import RIGHT, notebook

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=80)
lines = st.lists(st.text("ax=(1 #'\\θé表{", max_size=8), max_size=4)
anything = st.recursive(
    st.none() | st.integers() | st.sampled_from(["code", "x = 1", "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["cells", "source", "cell_type", "worksheets"]), inner)
    ),
    max_leaves=8,
)


def read_or_refused(data):
    try:
        work = read_work("work", data)
    except UserError as error:
        assert str(error).startswith("work ")
    else:
        assert "\r" not in work.code.encode().decode()


@seeded
@given(lines, st.sampled_from(["\n", "\r\n", "\r"]), st.sampled_from(["8", "8-sig", "16", "32"]))
def test_a_script_reads_the_same_however_it_was_saved(lines, newline, utf):
    lines = ["x = 1", *lines]
    assert read_work("w", newline.join(lines).encode(f"utf-{utf}")).code == "\n".join(lines)


@seeded
@given(st.lists(st.tuples(st.sampled_from(["code", "markdown", "raw"]), lines)), st.booleans())
def test_a_notebook_gives_its_code_cells_by_number_in_every_version(cells, old):
    listed = [
        {"cell_type": kind, "input" if old else "source": [f"{line}\n" for line in source]}
        for kind, source in cells
    ]
    saved = {"worksheets": [{"cells": listed}]} if old else {"cells": listed}
    assert read_work("w", json.dumps(saved, ensure_ascii=old).encode()).cells == [
        ("".join(f"{line}\n" for line in source), number)
        for number, (kind, source) in enumerate(cells, 1)
        if kind == "code"
    ]


@seeded
@given(anything)
def test_any_json_is_read_or_refused(cells):
    read_or_refused(json.dumps({"cells": cells}).encode())


@seeded
@given(st.data(), st.sampled_from(["", "latin-1", "rot13", "unicode_escape", "utf-16", "none"]))
def test_any_damage_is_read_or_refused(data, declared):
    whole = (f"# coding: {declared}\n'\\ud800é'\n" if declared else notebook(RIGHT)).encode()
    start = data.draw(st.integers(0, len(whole)))
    end = data.draw(st.integers(start, len(whole)))
    read_or_refused(whole[:start] + data.draw(st.binary(max_size=4)) + whole[end:])


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (b"%PDF-1.7\ndef f(): pass", "a PDF"),
        (b"PK\x03\x04\x14\x00[Content_Types].xml", "an office document"),
        (rb"{\rtf1 x = 1}", "an office document"),
        (b"\n<!DOCTYPE html><pre>x = 1</pre>", "a web page"),
    ],
)
def test_an_export_is_called_what_it_is(data, kind):
    with pytest.raises(UserError, match=f"is {kind}, .* .ipynb file itself"):
        read_work("work.py", data)
