"""Each view says who may use it. One that doesn't is open to nobody."""

from collections.abc import Callable
from typing import Any, Final, Literal, NamedTuple, TypeVar

from flask import current_app

from bayeslab.course.staff import Action, Staff
from bayeslab.course.tokens import Role, Visitor

View = TypeVar("View", bound=Callable[..., Any])
ANYONE: Final = "anyone"  # signed in or not
STAFF: Final = ("instructor", "assistant")
NOT_HANDED_IN = "Nothing was handed in."


class Admission(NamedTuple):
    roles: tuple[str, ...] = ()
    csrf: bool = True
    framed: bool = False
    unsaved: str = ""

    def admits(self, visitor: Visitor | None) -> bool:
        return ANYONE in self.roles or bool(visitor and visitor.holder.role in self.roles)


def open_to(
    *roles: Role | Literal["anyone"],
    csrf: bool = True,
    framed: bool = False,
    unsaved: str = "Nothing was saved.",
) -> Callable[[View], View]:
    """`framed` lets other sites embed the page. `unsaved` is said when its form is refused."""

    def declare(view: View) -> View:
        vars(view)["admission"] = Admission(roles, csrf, framed, unsaved)
        return view

    return declare


def staff_who_may(action: Action) -> list[Role]:
    return [role for role in STAFF if Staff("", role).may(action)]


def admission_of(endpoint: str | None) -> Admission:
    return getattr(current_app.view_functions.get(endpoint or ""), "admission", Admission())
