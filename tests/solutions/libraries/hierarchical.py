import emcee
import numpy as np
import pandas as pd
from scipy import stats

school_y = np.array([28.0, 8.0, -3.0, 7.0, -1.0, 1.0, 18.0, 12.0])
school_sigma = np.array([15.0, 10.0, 16.0, 11.0, 9.0, 11.0, 10.0, 18.0])

school_weight_formula = r"\frac{1/\sigma^2}{1/\sigma^2 + 1/\tau^2}"


def theta_conditional(y, sigma, mu, tau):
    weight = tau**2 / (tau**2 + sigma**2)
    return mu + weight * (y - mu), sigma * np.sqrt(weight)


def plot_pooling(y, sigma, mu, taus):
    means, _ = theta_conditional(y, sigma, mu, taus[:, None])
    ax = pd.DataFrame(means, index=taus).plot(xlabel="tau", ylabel="Conditional mean")
    ax.axhline(mu, color="grey", linestyle=":")


def mu_conditional(theta, tau):
    weights = np.r_[5.0**-2, np.full(theta.size, tau**-2.0)]
    return np.average(np.r_[0, theta], weights=weights), weights.sum() ** -0.5


def log_tau_ratio(proposed, current, theta, mu):
    def density(u):
        tau = np.exp(u)
        return stats.norm.logpdf(theta, mu, tau).sum() + stats.halfcauchy.logpdf(tau, scale=5) + u

    return density(proposed) - density(current)


def sample_schools(y, sigma, draws, rng):
    def density(points):
        mu, u = points.T
        tau = np.exp(u)
        fit = stats.norm.logpdf(y, mu[:, None], np.hypot(sigma, tau[:, None])).sum(axis=1)
        return fit + stats.norm.logpdf(mu, 0, 5) + stats.halfcauchy.logpdf(tau, scale=5) + u

    walkers = 40
    sampler = emcee.EnsembleSampler(walkers, 2, density, vectorize=True)
    sampler.random_state = np.random.RandomState(rng.integers(2**32)).get_state()
    sampler.run_mcmc(rng.normal(size=(walkers, 2)), 300 + 4 * (draws // walkers))
    chain = sampler.get_chain(discard=300, thin=4)
    return {"mu": chain[..., 0].T, "tau": np.exp(chain[..., 1].T)}


mine = sample_schools(school_y, school_sigma, 20000, np.random.default_rng(0))
coaching_mean = mine["mu"].mean()
coaching_spread = mine["tau"].mean()
best = school_y.argmax()
best_school_effect = theta_conditional(school_y[best], school_sigma[best], **mine)[0].mean()
funnel_meaning = "A"
