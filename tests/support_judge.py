"""Judges source text in this process, through the real sandbox."""

import json

from bayeslab.judge.grading import grade_file
from bayeslab.work import read_work

UPDATE = "def coin_update(k, n, a, b):\n    return a + k, b + n - k\n"
MEAN = "def coin_mean(k, n, a, b):\n    return (a + k) / (a + b + n)\n"
ODDS = "def coin_odds(k, n, a, b):\n    return (a + k) / (b + n - k)\n"
ESTIMATE = "coin_estimate = (heads + 2) / (flips + 4)\n"
RIGHT = UPDATE + MEAN + ODDS + ESTIMATE


def odds(body):
    """A right file, but for the body of coin_odds."""
    lines = "".join(f"    {line}\n" for line in body.split("\n"))
    return f"{UPDATE}def coin_odds(k, n, a, b):\n{lines}{MEAN}{ESTIMATE}"


def notebook(*cells):
    """Each cell is code, or (type, source). No cell has metadata."""
    pairs = [cell if isinstance(cell, tuple) else ("code", cell) for cell in cells]
    listed = [{"cell_type": kind, "source": source} for kind, source in pairs]
    return json.dumps({"nbformat": 4, "nbformat_minor": 0, "cells": listed})


def judge_text(sandbox, grader, text, variant=1, **more):
    work = read_work("work", text if isinstance(text, bytes) else text.encode())
    return grade_file(sandbox, grader, work, variant, **more)


def part_of(result, name):
    return next(part for part in result.parts if part.id == name)


def unpassed(result):
    return {part.id: part.status for part in result.parts if part.status != "passed"}
