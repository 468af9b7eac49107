"""How often right samplers of the eight schools fail, and wrong ones pass.

python benchmarks/posteriors.py [--seeds 1000] [--only NAME ...]

Each seed is one run of a sampler, judged as `sample_schools` is. Fifty seeds share a key, and each
key has its own hidden case. The samplers run for many seeds at once, one in each column.
"""

import argparse
import warnings
from functools import partial

import numpy as np

from bayeslab.answers.arguments import restore
from bayeslab.pack import Library
from bayeslab.parts.base import Attempt, generator
from bayeslab.parts.draws import reader
from bayeslab.sandbox.wire import Outcome

SEEDS_PER_KEY, KEYS_AT_ONCE = 50, 5
DRAWS, WARM_UP, ESS = 20_000, 1_000, 400
EXERCISE = Library.open().exercises["hierarchical"]
PART, REFERENCE = EXERCISE.parts["sample_schools"], EXERCISE.reference.namespace


def log_marginal(state, y, sigma, jacobian=1):
    mu, u = state
    tau2 = np.exp(2 * u)
    variances = sigma**2 + tau2
    fit = np.log(variances.prod(axis=0)) + ((y - mu) ** 2 / variances).sum(axis=0)
    return jacobian * u - fit / 2 - mu**2 / 50 - np.log1p(tau2 / 25)


def named(states):
    """From an array of shape (draws, 2, seeds) that holds mu and log tau."""
    return ({"mu": mu, "tau": np.exp(u)} for mu, u in np.transpose(states))


def walk(log_density, steps, seeds, rng, count, thin):
    here = np.ones((len(steps), seeds))
    height, steps, kept = log_density(here), np.array(steps)[:, None], np.empty((count, 2, seeds))
    for step in range(-WARM_UP, count * thin):
        there = here + steps * rng.standard_normal(here.shape)
        found = log_density(there)
        moves = found > height - rng.standard_exponential(seeds)
        here, height = np.where(moves, there, here), np.where(moves, found, height)
        kept[max(step, 0) // thin] = here[:2]
    return kept


def random_walk(y, sigma, rng, steps=(5.5, 1.8), thin=3, jacobian=1):
    density = partial(log_marginal, y=y, sigma=sigma, jacobian=jacobian)
    return named(walk(density, steps, y.shape[1], rng, DRAWS, thin))


def non_centred_walk(y, sigma, rng):
    def density(state):
        mu, tau, z = state[0], np.exp(state[1]), state[2:]
        misfit = (z**2 + ((y - mu - tau * z) / sigma) ** 2).sum(axis=0)
        return state[1] - misfit / 2 - mu**2 / 50 - np.log1p(tau**2 / 25)

    return named(walk(density, [2.3, 0.8, *[0.7] * 8], y.shape[1], rng, DRAWS, 3))


def gibbs(y, sigma, rng):
    """The statement's own recipe."""
    mu, u = np.zeros((2, y.shape[1]))
    kept = np.empty((DRAWS, 2, mu.size))
    for sweep in range(-WARM_UP, 4 * DRAWS):
        means, sds = REFERENCE["theta_conditional"](y, sigma, mu, np.exp(u))
        theta = means + sds * rng.standard_normal(y.shape)
        mu = rng.normal(*REFERENCE["mu_conditional"](theta, np.exp(u)))
        proposed = u + 0.6 * rng.standard_normal(u.size)
        ratio = REFERENCE["log_tau_ratio"](proposed, u, theta, mu)
        u = np.where(ratio > -rng.standard_exponential(u.size), proposed, u)
        kept[max(sweep, 0) // 4] = mu, u
    return named(kept)


def conjugate_gibbs(y, sigma, rng):
    """With the half-Cauchy as a mixture of inverse Gammas, and no thinning."""
    mu, tau2 = np.ones((2, y.shape[1]))
    kept = np.empty((DRAWS, 2, mu.size))
    for sweep in range(-WARM_UP, DRAWS):
        theta = rng.normal(*REFERENCE["theta_conditional"](y, sigma, mu, np.sqrt(tau2)))
        mu = rng.normal(*REFERENCE["mu_conditional"](theta, np.sqrt(tau2)))
        rate = rng.standard_exponential(mu.size) / (1 / tau2 + 1 / 25)
        tau2 = (rate + ((theta - mu) ** 2).sum(axis=0) / 2) / rng.gamma(4.5, size=mu.size)
        kept[max(sweep, 0)] = mu, np.log(tau2) / 2
    return named(kept)


def ensemble(y, sigma, rng):
    """emcee's stretch move with 16 walkers, whose draws are interleaved as emcee flattens them."""
    walkers, kept = rng.normal(1, 1, (2, 2, 8, y.shape[1])), []
    density = partial(log_marginal, y=y[:, None], sigma=sigma[:, None])
    heights = [density(half) for half in walkers]
    for _ in range(300 + DRAWS // 16):
        for half in (0, 1):
            here, others = walkers[half], walkers[1 - half][:, rng.integers(8, size=8)]
            stretch = (1 + rng.random(here[0].shape)) ** 2 / 2
            found = density(there := others + stretch * (here - others))
            moves = rng.random(stretch.shape) < stretch * np.exp(found - heights[half])
            walkers[half], heights[half] = (
                np.where(moves, there, here),
                np.where(moves, found, heights[half]),
            )
            kept.append(walkers[half].swapaxes(0, 1).copy())
    return named(np.concatenate(kept[600:]))


def side_by_side(y, sigma, draws, rng):
    """Four hundred short walks, stored step by step."""
    states = REFERENCE["_walk"](y, sigma, 400, 100 + draws // 400, rng)[:, 100:]
    return {"mu": states[..., 0].T.ravel(), "tau": np.exp(states[..., 1].T.ravel())}


def seed_by_seed(sampler):
    return lambda y, sigma, rng: (sampler(*case, DRAWS, rng) for case in zip(y.T, sigma.T))  # noqa: B905


def exact(y, sigma, draws, rng):
    return REFERENCE["_exact_draws"](y, REFERENCE["_variances"](sigma), draws, rng)


def coarse_grid(y, sigma, draws, rng):
    mu, tau = map(np.ravel, np.meshgrid(np.linspace(-15, 30, 100), np.linspace(0.1, 40, 100)))
    weights = np.exp(REFERENCE["_log_posterior"](mu, tau, y, sigma))
    at = rng.choice(mu.size, draws, p=weights / weights.sum())
    return {"mu": mu[at], "tau": tau[at]}


def fine_grid(y, sigma, draws, rng, half_normal=False):
    """A grid of 1,000 values of tau, with mu drawn exactly."""
    tau = np.linspace(0.01, 50, 1000)
    variances = sigma**2 + tau[:, None] ** 2
    precision = (1 / variances).sum(axis=1) + 1 / 25
    mean = (y / variances).sum(axis=1) / precision
    logs = REFERENCE["_log_posterior"](mean, tau, y, sigma) - np.log(precision) / 2
    weights = np.exp(logs + half_normal * (np.log1p(tau**2 / 25) - tau**2 / 50))
    at = rng.choice(tau.size, draws, p=weights / weights.sum())
    return {"mu": rng.normal(mean[at], precision[at] ** -0.5), "tau": tau[at]}


def lingering(y, sigma, draws, rng, ess=ESS):
    """Exact draws, each held for a geometric time. Every statistic has just the given ESS."""
    at = np.cumsum(rng.random(draws) < 2 / (draws / ess + 1))
    return {name: values[at] for name, values in exact(y, sigma, at[-1] + 1, rng).items()}


def accepted_only(y, sigma, rng, thin):
    for part in np.array_split(np.arange(y.shape[1]), thin):  # to bound the memory
        density = partial(log_marginal, y=y[:, part], sigma=sigma[:, part])
        for run in named(walk(density, (5.5, 1.8), part.size, rng, int(3.3 * DRAWS * thin), 1)):
            moved = np.flatnonzero(np.diff(run["mu"])) + 1
            yield {name: values[moved[::thin][:DRAWS]] for name, values in run.items()}


def shifted(y, sigma, draws, rng):
    found = exact(y, sigma, draws, rng)
    return found | {"mu": found["mu"] + found["mu"].std() / 2}


def copies(y, sigma, draws, rng, jitter=0.0):
    at = rng.integers(100, size=draws)
    few = exact(y, sigma, 100, rng)
    return {name: values[at] * rng.normal(1, jitter, draws) for name, values in few.items()}


def shuffled_walk(y, sigma, rng):
    for run in random_walk(y, sigma, rng, steps=(0.4, 0.12), thin=1):
        order = rng.permutation(DRAWS)
        yield {name: values[order] for name, values in run.items()}


RIGHT = {
    "Gibbs sampler of the statement": gibbs,
    "tuned random walk, every third step": random_walk,
    "non-centred walk in ten dimensions": non_centred_walk,
    "ensemble of 16 walkers, interleaved": ensemble,
    "400 short walks, interleaved": seed_by_seed(side_by_side),
    "independent exact draws": seed_by_seed(exact),
    "draws from a 100 by 100 grid": seed_by_seed(coarse_grid),
    "draws from a fine grid": seed_by_seed(fine_grid),
    "slowest: short steps": partial(random_walk, steps=(1.3, 0.45), thin=1),
    "slowest: exact draws that linger": seed_by_seed(lingering),
    "slowest: conjugate Gibbs, unthinned": conjugate_gibbs,
}
WRONG = {
    wrong.__name__: seed_by_seed(wrong)
    for wrong in EXERCISE.reference.having("mistake", "sample_schools")
} | {
    # As a student would write them, in one long chain.
    "jacobian_missing": partial(random_walk, jacobian=0),
    "rejections_dropped": partial(accepted_only, thin=3),
    "rejections_dropped, unthinned": partial(accepted_only, thin=1),
    "mu off by half an sd": seed_by_seed(shifted),
    "an ESS of 50": seed_by_seed(partial(lingering, ess=50)),
    "100 exact draws, copied and shuffled": seed_by_seed(copies),
    "the same, with jitter": seed_by_seed(partial(copies, jitter=1e-3)),
    "a sticky walk, shuffled": shuffled_walk,
    "half_normal_prior, on a fine grid": seed_by_seed(partial(fine_grid, half_normal=True)),
}


def judged(draws, key):
    """Whether it passes, the mistake named, the share of the tolerance used, and the least ESS."""
    got = reader.read(draws, [], {"call": False, "shapes": PART.shapes})
    grade, case = PART.judge(Attempt(key, [Outcome(got)])), key.cases[0]
    found = PART.appraisal(got, case.want, case)
    tail = min(worth.tail for worth in found.worths)
    return grade.credit == 1, grade.mistake, found.used, min(found.sizes), tail


def runs_of(sampler, keys, rng):
    for start in range(0, len(keys), KEYS_AT_ONCE):
        batch = [key for key in keys[start : start + KEYS_AT_ONCE] for _ in range(SEEDS_PER_KEY)]
        y, sigma = (
            np.array([restore(key.cases[0].arguments[name]) for key in batch]).T.copy()
            for name in ("y", "sigma")
        )
        yield from map(judged, sampler(y, sigma, rng), batch)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1000)
    parser.add_argument("--only", nargs="*", default=[""], help="Parts of samplers' names.")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    PART.builds_on = ()  # nothing is carried here, and the keys build faster
    with EXERCISE.materials() as materials_of:
        materials = materials_of(PART.id)
        keys = [PART.build(materials, str(n)) for n in range(-(-options.seeds // SEEDS_PER_KEY))]
    assert all(len(key.cases) == 1 for key in keys)
    print("sampler | passed | named | tolerance used: least, median, most | ESS: least, median")
    for name, sampler in (RIGHT | WRONG).items():
        if any(word in name for word in options.only):
            rows = list(runs_of(sampler, keys, generator(name)))
            passed, mistakes, used, sizes, tails = zip(*rows, strict=True)
            print(
                f"{name} | {sum(passed)} of {len(rows)} | {mistakes.count(name.split(',')[0])} |"
                " {:.2f}, {:.2f}, {:.2f} |".format(*np.quantile(used, [0, 0.5, 1])),
                f"{min(sizes):.0f}, {np.median(sizes):.0f} (tails {np.median(tails):.0f})",
                flush=True,
            )


if __name__ == "__main__":
    main()
