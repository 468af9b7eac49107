"""Values with labels (mappings, Series and DataFrames), and how they are lined up by label.

As plain data, one is a dict of its `type`, its row `labels` (None where they only count from 0),
its `values` in that order, and for a table its `columns`.
"""

from typing import Any

from bayeslab.answers.mismatch import Mismatch

Labelled = dict[str, Any]
MOST_NAMED = 6


def is_labelled(value: Any) -> bool:
    """In its whole form, since a reply may be forged."""
    match value:
        case {"type": "dict" | "series" | "table", "labels": list() | None, "values": list(rows)}:
            if value["labels"] is not None and len(value["labels"]) != len(rows):
                return False
            if value["type"] != "table":
                return value["type"] == "series" or value["labels"] is not None
            columns = value.get("columns")
            return isinstance(columns, list) and all(
                isinstance(row, list) and len(row) == len(columns) for row in rows
            )
    return False


def unlabelled(value: Any) -> Any:
    """A Series or table is as good as a list wherever no labels are asked for."""
    if is_labelled(value):
        return value.get("values") if value.get("type") != "dict" else value
    if isinstance(value, list) and not {list, dict}.isdisjoint(map(type, value)):
        return [unlabelled(entry) for entry in value]
    return value


def label_key(label: Any) -> Any:
    """What makes two labels the same. Spaces by a sign don't count, nor a float's last digits."""
    if isinstance(label, str):
        return label.replace("−", "-").replace(" - ", "-").replace(" + ", "+").replace(", ", ",")
    if isinstance(label, list | tuple):
        return tuple(map(label_key, label))
    if isinstance(label, dict):  # an object that has no plain form
        return repr(label)
    return float(f"{label:.12g}") if isinstance(label, float) else label


def _hashable(label: Any) -> Any:
    if isinstance(label, list):
        return tuple(entry if isinstance(entry, str) else label_key(entry) for entry in label)
    return label_key(label) if isinstance(label, dict) else label


def as_object(value: Labelled) -> Any:
    """The dict, Series or DataFrame that a grader's test is given."""
    labels = value["labels"] and list(map(_hashable, value["labels"]))
    if value["type"] == "dict":
        return dict(zip(labels, value["values"], strict=True))
    import pandas as pd

    index = pd.Index(labels) if labels else None
    if value["type"] == "series":
        return pd.Series(value["values"], index, dtype=None if value["values"] else float)
    columns = list(map(_hashable, value["columns"]))
    return pd.DataFrame(value["values"], index, pd.Index(columns))


def in_place_order(got: Any, want: Labelled) -> Any:
    """Where the wanted rows are merely numbered, the order in which they stand is an answer too."""
    return got | {"labels": None} if is_labelled(got) and want["labels"] is None else None


def cells(got: Any, want: Labelled, ordered: bool) -> list[tuple[str, Any, Any]]:
    """Each wanted entry's name, what `got` has under the same labels, and what it should have."""
    if want["type"] == "table":
        return _table_cells(got, want, ordered)
    if want["type"] == "series" and is_labelled(got) and got["type"] == "table" and got["columns"]:
        got = _as_series(got)
    if not is_labelled(got) or got["type"] == "table":
        if want["type"] == "dict" or not isinstance(got, list):
            kind = "a dict" if want["type"] == "dict" else "a Series"
            raise Mismatch(f"It should be {kind}, with an entry for {_named(want['labels'])}.")
        got = {"labels": None, "values": got}
    places = _places(got, want, "entry", ordered)
    return [
        (f"Entry {name!r}", got["values"][place], wanted)
        for name, place, wanted in zip(_labels(want), places, want["values"], strict=True)
    ]


def _as_series(table: Labelled) -> Labelled:
    """As `to_frame()` or `reset_index()` made it."""
    rows, width = table["values"], len(table["columns"])
    labels = [row[0] if width == 2 else row[:-1] for row in rows] if width > 1 else table["labels"]
    return {"type": "series", "labels": labels, "values": [row[-1] for row in rows]}


def _table_cells(got: Any, want: Labelled, ordered: bool) -> list[tuple[str, Any, Any]]:
    if not is_labelled(got) or got["type"] != "table":
        raise Mismatch(f"It should be a DataFrame with the columns {_named(want['columns'])}.")
    want = _by_names(want, like=None)
    got = _by_names(got, like=want)
    columns = _matched(got["columns"], want["columns"], "column", ordered=False)
    rows = _places(got, want, "row", ordered)
    return [
        (f"Row {row_name!r}, column {name!r}", got["values"][row][column], wanted)
        for row_name, row, wanted_row in zip(_labels(want), rows, want["values"], strict=True)
        for name, column, wanted in zip(want["columns"], columns, wanted_row, strict=True)
    ]


def _by_names(table: Labelled, like: Labelled | None) -> Labelled:
    """A column that names the rows serves as their labels, in the index or out of it."""
    if like is None:
        names = [row[0] for row in table["values"] if row]
        naming = all(isinstance(name, str) for name in names) and len(set(names)) == len(names)
        if table["labels"] is not None or not names or not naming or len(table["columns"]) < 2:
            return table
        column = 0
    else:
        spare = [at for at, name in enumerate(table["columns"]) if name not in like["columns"]]
        wanted = set(map(label_key, like["labels"] or []))
        if len(spare) != 1 or not wanted or wanted == set(map(label_key, _labels(table))):
            return table
        column = spare[0]

    def without(row: list[Any]) -> list[Any]:
        return row[:column] + row[column + 1 :]

    return table | {
        "labels": [row[column] for row in table["values"]],
        "columns": without(table["columns"]),
        "values": [without(row) for row in table["values"]],
    }


def _labels(value: Labelled) -> list[Any]:
    return list(range(len(value["values"])) if value["labels"] is None else value["labels"])


def _places(got: Labelled, want: Labelled, noun: str, ordered: bool) -> list[int]:
    found, wanted = _labels(got), _labels(want)
    keys = set(map(label_key, wanted))
    same = keys == set(map(label_key, found))
    # Rows that are merely numbered, as after a filter, have no names to go by.
    numbered = all(type(label) is int for label in found + wanted)
    counted = want["labels"] is None or (got["labels"] is None and numbered) or "type" not in got
    by_place = want["labels"] is None and ordered
    if len(keys) == len(wanted) and (same or not counted) and "type" in got and not by_place:
        return _matched(found, wanted, noun, ordered)
    if len(found) != len(wanted):
        raise Mismatch(f"It should have {len(wanted)} {_plural(noun)}, and has {len(found)}.")
    if not counted and list(map(label_key, found)) != list(map(label_key, wanted)):
        raise Mismatch(f"Its {_plural(noun)} should be labelled {_named(wanted)}.")
    return list(range(len(wanted)))


def _matched(found: list[Any], wanted: list[Any], noun: str, ordered: bool) -> list[int]:
    places = {label_key(label): place for place, label in enumerate(found)}
    if missing := [label for label in wanted if label_key(label) not in places]:
        raise Mismatch(f"It has no {noun} {missing[0]!r}. It has {_named(found) or 'none'}.")
    matched = [places[label_key(label)] for label in wanted]
    if spare := sorted(set(range(len(found))) - set(matched)):
        raise Mismatch(f"It has an extra {noun}, {found[spare[0]]!r}.")
    if ordered and matched != sorted(matched):
        raise Mismatch(f"Its {_plural(noun)} should be in the order {_named(wanted)}.")
    return matched


def _plural(noun: str) -> str:
    return "entries" if noun == "entry" else f"{noun}s"


def _named(labels: list[Any] | None) -> str:
    labels = labels or []
    return ", ".join([*map(repr, labels[:MOST_NAMED]), *"…" * (len(labels) > MOST_NAMED)])
