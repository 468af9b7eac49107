from __future__ import annotations
from typing import NamedTuple, TYPE_CHECKING
import numpy as np
import numpy.typing as npt
from scipy import stats
if TYPE_CHECKING:
    from jaxtyping import Float
class Pair(NamedTuple):
    first: float
    second: float
def beta_after_batches(successes: npt.ArrayLike, trials: npt.ArrayLike, alpha: float = 1.0, beta: float = 1.0) -> Float:
    steps = np.stack([successes, np.subtract(trials, successes)], axis=1)
    return np.vstack([[0, 0], steps]).cumsum(axis=0) + (alpha, beta)
def gamma_poisson_update(counts, exposures, shape: float, rate: float, *, verbose: bool = False) -> Pair:
    return Pair(shape + float(np.sum(counts)), rate + float(np.sum(exposures)))
def poisson_rate_above(threshold: float, counts, exposures, shape: float, rate: float) -> float:
    pair: Pair = gamma_poisson_update(counts, exposures, shape=shape, rate=rate)
    return float(stats.gamma.sf(threshold, a=pair.first, scale=1.0 / pair.second))
def normal_normal_update(x, sigma2: float, mu0: float, tau2: float) -> Pair:
    variance: float = 1.0 / (np.size(x) / sigma2 + 1.0 / tau2)
    return Pair(variance * (np.sum(x) / sigma2 + mu0 / tau2), variance)
def dirichlet_posterior_mean(counts, alphas) -> npt.NDArray[np.float64]:
    return (posterior := np.add(counts, alphas)) / posterior.sum()
walk_in_rate_mean: float = np.divide(*gamma_poisson_update(walk_ins, hours_watched, *walk_in_prior))
pressure_posterior_sd: float = normal_normal_update(gauge_readings, gauge_variance, *pressure_prior).second ** 0.5
booking_parameters = beta_after_batches(bookings, quotes, *booking_prior)[-1]
pooled_batches_choice = "d"
kernel_rate_mean = (kernel_power + 1) / kernel_decay
geometric_mean_formula = "(a + n) / (a + b + s)"
