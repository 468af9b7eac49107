from dataclasses import dataclass
from typing import ClassVar


def converted(function):
    kinds = list(function.__annotations__.values())
    return lambda *given: function(*(kind(x) for kind, x in zip(kinds, given)))


@dataclass
class Beta:
    made: ClassVar[int] = 0
    a: float
    b: float

    def updated(self, k: Count, n: Count) -> Beta:
        return Beta(self.a + k, self.b + n - k)


@converted
def coin_mean(k: int, n: int, a: float, b: float):
    after = Beta(a, b).updated(k, n)
    return after.a / (after.a + after.b)


def coin_update(k, n, a, b):
    return a + k, b + n - k


def coin_odds(k, n, a, b):
    return (a + k) / (b + n - k)


coin_estimate = coin_mean(heads, flips, 2, 2)
