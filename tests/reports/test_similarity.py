"""The solutions here are model-written, in the styles that honest students might choose."""

import json
import random

from bayeslab.reports.similarity.code import reference_matches, similar_pairs
from bayeslab.reports.similarity.numbers import borrowed_variant
from bayeslab.reports.similarity.structure import functions
from bayeslab.reports.similarity.survey import survey
from bayeslab.work import Header
from support_course import add_result, make_course

STARTER = """
def tidy(values):
    values = np.asarray(values, dtype=float).ravel()
    if values.size == 0 or np.isnan(values).any():
        raise ValueError("no values")
    return np.clip(values, np.finfo(float).min, None) - 0 * values.max()
"""
NORMALIZE = [
    "    return np.exp(w - logsumexp(w))",
    "    return np.exp(w - w.max()) / np.exp(w - w.max()).sum()",
    "    p = np.exp(w - np.max(w))\n    return p / np.sum(p)",
    "    top = max(w)\n    p = [math.exp(x - top) for x in w]\n    return [x / sum(p) for x in p]",
    "    w = np.array(w)\n    w = w - w.max()\n    w = np.exp(w)\n    return w / w.sum()",
]
SUMMARY = [
    "    c = np.cumsum(w)\n"
    "    return g[np.searchsorted(c, a / 2)], g[np.searchsorted(c, 1 - a / 2)]",
    "    lo, hi = np.interp([a / 2, 1 - a / 2], w.cumsum(), g)\n    return lo, hi",
    "    c = w.cumsum()\n    lo = g[c >= a / 2][0]\n    hi = g[c >= 1 - a / 2][0]\n"
    "    return lo, hi",
    "    c = np.cumsum(w)\n    i = np.argmax(c >= a / 2)\n    j = np.argmax(c >= 1 - a / 2)\n"
    "    return g[i], g[j]",
]
ODD = """
def interval(g, w, a):
    left, right, lost = 0, len(g) - 1, 0.0
    while left < right and lost + w[left] < a * 0.5:
        lost += w[left]
        left += 1
    lost = 0.0
    while right > left and not (lost + w[right]) * 2 > a:
        lost, right = lost + w[right], right - 1
    return tuple(float(g[k]) for k in sorted({left, right}))
"""
DISGUISED = '''
def interval(g, w, a):
    """My own work."""
    i, j, tail = (0,
        len(g)-1, 0)   # ends
    while i < j and tail + w[i] < a*.5:
        tail += w[i]
        print("at", i)

        i += 1
    tail: float = 0
    while j > i and not (tail+w[j])*2 > a:
        tail, j = tail+w[j], j-1
    return tuple(float(g[end]) for end in sorted({i, j}))
'''


def honest_class(size):
    rng = random.Random(size)
    return {
        f"s{number}": f"{STARTER}\ndef normalize(w):\n{rng.choice(NORMALIZE)}\n"
        f"def interval(g, w, a):\n{rng.choice(SUMMARY)}\n"
        for number in range(size)
    }


def pairs_in(sources, reference=""):
    work = {student: functions([source]) for student, source in sources.items()}
    found = similar_pairs(work, functions([STARTER]), functions([reference]))
    return [(pair.first, pair.second) for pair in found]


def test_only_the_disguised_copy_is_listed():
    for size in (30, 2000):
        sources = honest_class(size)
        sources["ada"] = sources["s0"] + ODD
        sources["bob"] = sources["s0"] + "broken = (\n%time 1\n" + DISGUISED
        assert pairs_in(sources) == [("ada", "bob")]


def test_starter_code_and_one_liners_raise_nothing_even_between_two():
    same = f"{STARTER}\ndef normalize(w):\n{NORMALIZE[1]}\ndef mean(g, w):\n    return g @ w\n"
    assert pairs_in({"ada": same, "bob": same}) == []


def test_a_ring_is_listed():
    sources = honest_class(30) | dict.fromkeys("abcd", ODD)
    assert len(pairs_in(sources)) == 6


def test_the_reference_is_reported_as_that_and_not_as_a_pair():
    sources = honest_class(30) | {"ada": DISGUISED, "bob": ODD}
    work = {student: functions([source]) for student, source in sources.items()}
    assert [m.student for m in reference_matches(work, [], functions([ODD]))] == ["ada", "bob"]
    assert pairs_in(sources, reference=ODD) == []
    assert reference_matches(work, [], functions([f"def normalize(w):\n{NORMALIZE[2]}"])) == []


def test_code_that_defeats_the_parser_is_skipped():
    deep = "def deep():\n    return " + "1 + " * 4000 + "1\n"
    assert [f.name for f in functions([deep, "def nul():\n    '\0'\n", ODD])] == ["interval"]


def test_one_fitting_answer_is_chance_and_two_are_not():
    assert borrowed_variant({"mean": [7], "mode": []}, 128) is None
    assert borrowed_variant({"mean": [7], "mode": [7, 9]}, 128) == (7, ["mean", "mode"])
    assert borrowed_variant({"n": range(1, 40), "k": range(30, 60)}, 128) is None


def test_the_command_lists_findings_and_changes_nothing(tmp_path, coin_pack, run):
    course = make_course(tmp_path, coin_pack)
    uses = "def coin_update(k, n, a, b):\n    return interval(k, n, a)  # <b>\n"
    header = Header("coin", course.keyring.variant_of("ada"), "ada").line()
    add_result(course, "ada", {}, data=f"{header}\n{uses}{ODD}".encode())
    add_result(course, "bob", {}, data=f"{header}\n{uses}{DISGUISED}".encode())
    course.keyring_for(course.assignment("first"))  # as handing out would have
    before = list(course.db.connection.iterdump())
    found = json.loads(run("similarity", "--json", cwd=course.folder).stdout)
    assert [(p["students"], p["functions"]) for p in found["pairs"]] == [
        (["ada", "bob"], ["interval"])
    ]
    assert [(n["student"], n["owners"]) for n in found["numbers"]] == [("bob", ["ada"])]
    assert "ada and bob: coin" in run("similarity", cwd=course.folder).stdout
    page = (course.folder / "reports/first/similarity.html").read_text("utf-8")
    assert "while i &lt; j" in page
    assert list(course.db.connection.iterdump()) == before


def test_a_group_is_one_author(tmp_path, coin_pack):
    course = make_course(tmp_path, coin_pack)
    uses = "def coin_update(k, n, a, b):\n    return interval(k, n, a)\n"
    ours = f"{Header('coin', 1, 'bob').line()}\n{uses}{ODD}".encode()
    course.gradebook.set_groups("first", {"ada": "Owls", "bob": "Owls"})
    add_result(course, "ada", {}, data=ours)
    found = survey(course, course.assignment("first"))
    assert not found.pairs and not found.borrowed
    add_result(course, "cy", {}, data=f"{uses}{DISGUISED}".encode())
    found = survey(course, course.assignment("first"))
    assert [(pair.first, pair.second) for _, pair in found.pairs] == [("ada", "cy")]
    assert found.names["ada"] == "Ada Quill, Bob Marsh"
