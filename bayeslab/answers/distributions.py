"""Frozen `scipy.stats` distributions as data: the name of the family, and its parameters."""

from typing import Any

import numpy as np

from bayeslab.answers.mismatch import Mismatch

# The judge evaluates these with students' parameters, so none that integrates or sums is here.
FAMILIES = """
    bernoulli beta betaprime binom cauchy chi chi2 expon f gamma geom gumbel_r halfcauchy halfnorm
    invgamma laplace logistic lognorm lomax nbinom norm pareto poisson randint rayleigh t triang
    truncexpon truncnorm uniform weibull_min
"""
# These sum their mass, so they are compared by it.
SUMMED = ("betabinom", "betanbinom", "hypergeom")
MULTIVARIATE = {"multivariate_normal": ("mean", "cov"), "dirichlet": ("alpha",)}
LEVELS = (0.001, 0.05, 0.25, 0.5, 0.75, 0.95, 0.999)

Frozen = dict[str, Any]


def is_distribution(value: Any) -> bool:
    match value:
        case {"distribution": str(), "parameters": list()}:
            return True
    return False


def distribution_data(value: Any) -> Frozen | None:
    """None for anything but a frozen distribution of a family that can be judged."""
    if not type(value).__module__.startswith("scipy.stats"):
        return None
    name = type(value).__name__.removesuffix("_frozen")
    if name in MULTIVARIATE:
        parameters = [getattr(value, parameter) for parameter in MULTIVARIATE[name]]
    elif (name := getattr(getattr(value, "dist", None), "name", "")) in _univariate():
        names = [*(value.dist.shapes or "").replace(",", " ").split(), "loc", "scale"]
        given = {"loc": 0, "scale": 1} | dict(zip(names, value.args, strict=False)) | value.kwds
        parameters = [given[parameter] for parameter in names[: -1 if _counts(value) else None]]
    else:
        return None
    return {"distribution": name, "parameters": [np.asarray(p).tolist() for p in parameters]}


def as_frozen(data: Frozen, written: list[Any] | None = None) -> Any:
    from scipy import stats

    if data["distribution"] not in (*_univariate(), *MULTIVARIATE):
        raise ValueError("not a distribution that can be judged")
    args, kwds = written or (data["parameters"], {})
    return getattr(stats, data["distribution"])(*args, **kwds)


def distribution_text(data: Frozen) -> str:
    parameters = data["parameters"]
    if len(parameters) > 2 and parameters[-2:] == [0, 1]:
        parameters = parameters[:-2]  # the default location and scale
    shown = [f"{p:.8g}" if isinstance(p, float) else repr(p)[:60] for p in parameters]
    return f"stats.{data['distribution']}({', '.join(shown)})"


def assert_same_distribution(got: Any, want: Frozen, rel: float) -> None:
    """By what it says, not by its spelling: an exponential is as good as a gamma of shape 1."""
    if not is_distribution(got):
        raise Mismatch("It should be a frozen scipy.stats distribution, such as stats.beta(2, 3).")
    try:
        with np.errstate(all="ignore"):
            same = got == want or _same(got, want, rel)
    except (ValueError, TypeError, OverflowError):  # parameters that its family doesn't take
        same = False
    if not same:
        raise Mismatch(f"It is {distribution_text(got)}, and should be {distribution_text(want)}.")


def _same(got: Frozen, want: Frozen, rel: float) -> bool:
    if {got["distribution"], want["distribution"]} & set(MULTIVARIATE):
        return got["distribution"] == want["distribution"] and all(
            np.shape(a) == np.shape(b) and np.allclose(a, b, rel, 1e-12)
            for a, b in zip(got["parameters"], want["parameters"], strict=True)
        )
    shape, got_shape = (np.broadcast_shapes(*map(np.shape, d["parameters"])) for d in (want, got))
    if shape != got_shape or _counts(found := as_frozen(got)) != _counts(wanted := as_frozen(want)):
        return False
    levels = np.reshape(LEVELS, (-1,) + (1,) * len(shape))
    points = wanted.ppf(levels)
    if _counts(wanted):
        points = np.concatenate([points, points + 1])
        return bool(np.allclose(found.pmf(points), wanted.pmf(points), 100 * rel, 1e-12))
    return bool(np.allclose(found.cdf(points), wanted.cdf(points), 0, 10 * rel))


def _univariate() -> list[str]:
    return [*FAMILIES.split(), *SUMMED]


def _counts(frozen: Any) -> bool:
    return hasattr(frozen.dist, "pmf")
