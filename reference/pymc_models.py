r"""A PyMC model is a sum of log densities, one for each line, and its sampler needs nothing else.

## non_centred_formula

If $z$ is a standard Normal, then $\mu + \tau z$ is Normal with the mean $\mu$ and the standard
deviation $\tau$. The prior of $z$ has the same width whatever $\tau$ is, so there is no funnel.

## schools_model

Each line of the model is one line of code, and `observed=` makes the last one the likelihood. In
the non-centred form $\theta$ is no longer a random variable of its own, so `pm.Deterministic` is
what keeps it in the results. PyMC samples $\log \tau$, and adds the Jacobian itself.

## divergence_meaning

A divergence is a step that was too large for the curvature where it landed. When they gather in one
region, the sampler is being kept out of it, and the draws are biased however many there are.
Rewriting the model removes the cause. A higher `target_accept` takes smaller steps, and may help.

## assay_model

The deaths in a group are a count of independent events with one probability, so they are Binomial.
Passing $\alpha + \beta x$ as `logit_p` applies the logistic function, and stays accurate when $p$
is very near 0 or 1.

## assay_trace

`pm.sample` first tunes its step size, and throws those draws away. It then returns several chains,
from which the summary works out the R-hat and effective sample sizes of `diagnostics`.

## assay_slope

Average the draws of $\beta$ over all the chains. With two parameters, a grid as in `grid_2d` gives
the same answer, and is a good check.

## trial_risk

Work out $p$ at the dose for each draw, and average afterwards. The draws of $\alpha$ and $\beta$
must stay in their pairs, because they are correlated.

## safe_dose_doubt

A posterior probability is a share of the draws: here, of the pairs $(\alpha, \beta)$ that put $p$
above 0.2 at that dose.
"""

import numpy as np
import pymc as pm
from scipy import special

from bayeslab import Answer, Density, expects, mistake

non_centred_formula = Answer(
    "mu + tau * z",
    variance_for_sd=("mu + tau^2 * z", "Stretching by tau already gives the variance tau^2."),
    mean_stretched=("tau * (mu + z)", "Stretch first and shift afterwards, or the mean moves."),
    standardized=("(z - mu) / tau", "That goes the other way, from an effect to its z."),
)


def schools_model(y, sigma):
    with pm.Model() as model:
        mu = pm.Normal("mu", mu=0, sigma=5)
        tau = pm.HalfCauchy("tau", beta=5)
        z = pm.Normal("z", shape=len(y))
        theta = pm.Deterministic("theta", mu + tau * z)
        pm.Normal("y", mu=theta, sigma=sigma, observed=y)
    return model


def _schools(y, sigma, mu_sd=5, tau_prior=pm.HalfCauchy, power=1, pooled=False):
    with pm.Model() as model:
        mu, tau = pm.Normal("mu", 0, mu_sd), tau_prior("tau", 5)
        theta = pm.Normal("theta", mu, tau**power, shape=len(y))
        pm.Normal("y", mu if pooled else theta, sigma, observed=y)
    return model


@mistake(schools_model)
def tau_passed_as_precision(y, sigma):
    """In PyMC, a Normal's argument tau= is its precision. Pass your tau as sigma=."""
    return _schools(y, sigma, power=-0.5)


@mistake(schools_model)
def variance_for_sd(y, sigma):
    """You pass the square of sigma. PyMC's Normal takes a standard deviation."""
    return _schools(y, sigma**2)


@mistake(schools_model)
def variances_throughout(y, sigma):
    """You pass variances to your Normals. PyMC's Normal takes a standard deviation."""
    return _schools(y, sigma**2, mu_sd=25, power=2)


@mistake(schools_model)
def half_normal_for_half_cauchy(y, sigma):
    """Yours is a half-Normal, whose tail is far lighter than a half-Cauchy's."""
    return _schools(y, sigma, tau_prior=pm.HalfNormal)


@mistake(schools_model)
def complete_pooling(y, sigma):
    """You centre every estimate on mu, which is complete pooling. Each has its own theta."""
    return _schools(y, sigma, pooled=True)


divergence_meaning = Answer(
    "Rewrite the model, since the draws miss part of the posterior.",
    divergences_average_out=(
        "Draw a longer chain, since the errors will then average out.",
        "The sampler keeps failing in the same region, so a longer run has the same bias.",
    ),
    divergences_are_outliers=(
        "Delete those draws, since the rest then follow the posterior.",
        "The trouble is the draws that are missing, and deleting more can't bring them back.",
    ),
    divergences_reject_values=(
        "Rule out small tau, since the data evidently contradict it.",
        "A divergence is the sampler's failure. It says nothing against those values.",
    ),
)


def assay_model(doses, animals, deaths):
    with pm.Model() as model:
        alpha = pm.Normal("alpha", mu=0, sigma=2.5)
        beta = pm.Normal("beta", mu=0, sigma=10)
        pm.Binomial("deaths", n=animals, logit_p=alpha + beta * doses, observed=deaths)
    return model


def _assay(doses, animals, deaths, sds=(2.5, 10), link=pm.math.invlogit):
    with pm.Model() as model:
        alpha, beta = pm.Normal("alpha", 0, sds[0]), pm.Normal("beta", 0, sds[1])
        pm.Binomial("deaths", animals, link(alpha + beta * doses), observed=deaths)
    return model


@mistake(assay_model)
def survivors_counted(doses, animals, deaths):
    """Your p is the chance of surviving. Check the sign inside the exponential."""
    return _assay(doses, animals, animals - deaths)


@mistake(assay_model)
def logistic_applied_twice(doses, animals, deaths):
    """You pass a probability as logit_p, which applies the logistic function again. Use p=."""
    return _assay(doses, animals, deaths, link=lambda x: pm.math.invlogit(pm.math.invlogit(x)))


@mistake(assay_model)
def prior_variances_for_sds(doses, animals, deaths):
    """You square the priors' standard deviations. PyMC's Normal takes them as they are."""
    return _assay(doses, animals, deaths, sds=(2.5**2, 10**2))


assay_doses = np.array([-0.86, -0.30, -0.05, 0.73])
assay_animals = np.array([5, 5, 5, 5])
assay_deaths = np.array([0, 1, 3, 5])


def assay_trace():
    with assay_model(assay_doses, assay_animals, assay_deaths):
        return pm.sample()


def _log_posterior(alpha, beta):
    logits = alpha[..., None] + beta[..., None] * assay_doses
    fit = assay_deaths * logits - assay_animals * np.logaddexp(0, logits)
    return fit.sum(axis=-1) - (alpha / 2.5) ** 2 / 2 - (beta / 10) ** 2 / 2


@expects(assay_trace)
def posterior_of_assay():
    return Density(_log_posterior, alpha=(-np.inf, np.inf), beta=(-np.inf, np.inf))


_ALPHA, _BETA = np.meshgrid(np.linspace(-5, 7, 241), np.linspace(-3, 40, 211))
_WEIGHTS = special.softmax(_log_posterior(_ALPHA, _BETA))


def assay_slope():
    return np.sum(_WEIGHTS * _BETA)


def trial_risk(trial_dose):
    logits = _ALPHA + _BETA * trial_dose
    return Answer(
        np.sum(_WEIGHTS * special.expit(logits)),
        logit_given=(np.sum(_WEIGHTS * logits), "That is the mean of the log odds, not of p."),
    )


def safe_dose_doubt(safe_dose):
    chance = _WEIGHTS[special.expit(_ALPHA + _BETA * safe_dose) > 0.2].sum()
    return Answer(chance, other_side=(1 - chance, "That is the probability that it is below 0.2."))
