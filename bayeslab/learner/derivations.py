"""Worked answers. One part's shows only its own derivation and code."""

import ast
import re
from typing import NamedTuple

from bayeslab.answers.values import show
from bayeslab.errors import UserError
from bayeslab.keys import Key
from bayeslab.keys.solutions import explanation
from bayeslab.learner.workspace import Topic, Workspace
from bayeslab.markup import to_text
from bayeslab.pack import Exercise
from bayeslab.pack.reference_code import code_for

SECTION = re.compile(r"^## +(\w+(?:, *\w+)*) *$", re.MULTILINE)


class Worked(NamedTuple):
    title: str
    derivation: str  # Markdown
    code: str


def unseen_parts(workspace: Workspace, topic: Topic, part: str | None) -> list[str]:
    """Those whose answers the learner has neither found nor asked for."""
    _own_study(topic)
    statuses, revealed = workspace.progress.statuses(topic.name), workspace.progress.revealed
    return [
        each
        for each in ([part] if part else topic.part_ids)
        if statuses.get(each) != "passed" and not {each, f"{topic.name}.{each}"} & set(revealed)
    ]


def reveal(workspace: Workspace, topic: Topic, part: str | None, variant: int) -> Worked:
    exercise, key = _own_study(topic), workspace.key(topic, variant)
    if unseen := unseen_parts(workspace, topic, part):
        workspace.progress.revealed += [f"{topic.name}.{each}" for each in unseen]
        workspace.save()
    parts = [part] if part else topic.part_ids
    coded = [name for name in exercise.coded_parts if not part or name == part]
    code = [_code(exercise, coded)] if coded else []
    code += [line for name in parts if name not in coded for line in _typed(key, variant, name)]
    title = next(info.title for info in key.outline if info.id == part) if part else topic.title
    return Worked(title or part or "", derivation(exercise, part), "\n".join(code).rstrip())


def _own_study(topic: Topic) -> Exercise:
    if topic.assignment or not topic.exercise:
        raise UserError("Solutions to course work stay with your instructor. Ask for a hint.")
    return topic.exercise


def derivation(exercise: Exercise, part: str | None) -> str:
    """From the reference's docstring, where a heading `## a, b` begins that of the parts a, b."""
    text = explanation(exercise)
    if part is None:
        return SECTION.sub(lambda heading: re.sub(r"\w+", r"`\g<0>`", heading[0]), text)
    _, *sections = SECTION.split(text)
    pairs = zip(sections[::2], sections[1::2], strict=True)
    return "\n\n".join(body.strip() for names, body in pairs if part in re.findall(r"\w+", names))


def _code(exercise: Exercise, wanted: list[str]) -> str:
    others, lines = set(exercise.part_ids) - set(wanted), exercise.reference_text.split("\n")
    for node in ast.parse(exercise.reference_text).body:
        targets = getattr(node, "targets", [node])
        if any(getattr(t, "name", getattr(t, "id", None)) in others for t in targets):
            first = min(each.lineno for each in (node, *getattr(node, "decorator_list", [])))
            for at in range(first - 1, node.end_lineno or first):
                lines[at] = ""
    variables = [name for name in wanted if name not in exercise.signatures]
    code = code_for("\n".join(lines), wanted, variables)
    used = [name for name in exercise.signatures if name in others and f"{name}(" in code]
    return f"# This uses your own {' and '.join(used)}.\n" * bool(used) + code


def _typed(key: Key, variant: int, part: str) -> list[str]:
    kind = key.kind_of(variant, part)
    if not kind or part not in key.answers[variant]:
        return []
    right, options = key.answers[variant][part].right, key.variants[variant].options.get(part, [])
    typed = kind.as_typed(right)
    chosen = [f"#   {to_text(options[index])}" for index in right] if options else []
    return [f"{part} = {repr(typed) if isinstance(typed, str) else show(typed)}", *chosen]
