"""Runs a function's body in a sandbox, with no exercise around it."""

import os
import textwrap

import pytest

from bayeslab.sandbox.session import Errand, Session
from bayeslab.sandbox.wire import Call, Job, Load


def require(condition, reason):
    """A guard that CI can't test must not look like one that holds."""
    if not condition:
        (pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip)(reason)


def outcome_of(sandbox, body, seconds=10):
    code = f"def attempt():\n    import os\n{textwrap.indent(textwrap.dedent(body), '    ')}\n"
    errand = Errand(Job("attempt", [Call([], 0)]), seconds=seconds)
    session = Session(sandbox, Load([(code, 0)], {}, []))
    return session.run({"attempt": [errand]}).outcomes["attempt"][0]


def value_of(sandbox, body, seconds=10):
    outcome = outcome_of(sandbox, body, seconds)
    assert outcome.fault is None, outcome.fault
    return outcome.value


def error_of(sandbox, body):
    return outcome_of(sandbox, body).fault.type
