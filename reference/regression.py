r"""A linear model with a known noise has an exact posterior, and everything else follows from it.

## greenhouse_design

A tray with no growth says nothing about the coefficients, so its row goes from both $X$ and $y$.
Three soils need only two columns beside the ones: a third would be the ones minus the other two.
Naming the two columns yourself keeps $X$ the same when a soil happens to be absent.

## usable_trays

Count the rows whose growth is not missing.

## linear_posterior

Multiplying out the log posterior gives
$-\beta^T (X^T X / \sigma^2 + I / s^2) \beta / 2 + \beta^T X^T y / \sigma^2$ plus a constant. So
$C = (X^T X / \sigma^2 + I / s^2)^{-1}$ and $m = C X^T y / \sigma^2$. Precisions add, as they did
for one mean, and $m$ is the ridge estimate.

## light_effect

Fit the model to your trays, and take entry 1 of the posterior mean. A coefficient's standard
deviation is the root of its entry on the diagonal of the covariance.

## contrast_table

Subtract within each draw, and summarize afterwards. The two soils' coefficients are both measured
from the same plain trays, so they are positively correlated, and their difference is more certain
than their separate intervals suggest.

## compost_beats_manure

Under a posterior with the mean $m$ and the covariance $C$, the difference is Normal with the mean
$m_2 - m_3$ and the variance $C_{22} + C_{33} - 2 C_{23}$. Take its area above 0, or the share of
many draws that are above 0.

## plot_growth_prediction, new_tray_sd

A new tray's growth is $x^T \beta$ plus independent noise, so its variance is
$x^T C x + \sigma^2$. The first term is least in the middle of the data and grows on either side.
More trays would shrink it, but never the second.

## soil_advice

Good advice answers the gardener's question first, in millimetres. It gives an interval and says
what that means, and it doesn't turn "we can't tell which is better" into "they are the same".
"""

import numpy as np
import pandas as pd
from scipy import special

from bayeslab import Answer, expects, fair, mistake, rubric


def greenhouse_design(trays):
    kept = trays.dropna(subset=["growth"])
    soil = kept["soil"]
    columns = [np.ones(len(kept)), kept["light"] - 10, soil == "compost", soil == "manure"]
    return np.column_stack(columns), kept["growth"].to_numpy()


@mistake(greenhouse_design)
def blanks_taken_for_zero(trays):
    """You count a lost tray as one that didn't grow. Its growth is unknown, so leave it out."""
    return greenhouse_design(trays.fillna({"growth": 0}))


@mistake(greenhouse_design)
def every_blank_dropped(trays):
    """You drop a row that has a blank anywhere. Only a blank growth makes a tray unusable."""
    return greenhouse_design(trays.dropna())


@mistake(greenhouse_design)
def light_not_centred(trays):
    """Your second column is the light itself. Subtract 10, so that the intercept is at 10 hours."""
    return greenhouse_design(trays.assign(light=trays["light"] + 10))


@mistake(greenhouse_design)
def soils_swapped(trays):
    """Your last two columns are the wrong way round. Compost comes first."""
    design, growth = greenhouse_design(trays)
    return design[:, [0, 1, 3, 2]], growth


def usable_trays():
    trays = pd.read_csv("greenhouse.csv")
    return Answer(
        int(trays["growth"].count()),
        lost_trays_counted=(len(trays), "That counts the trays whose growth is blank too."),
    )


def linear_posterior(X, y, sigma, prior_sd):
    covariance = np.linalg.inv(X.T @ X / sigma**2 + np.eye(X.shape[1]) / prior_sd**2)
    return covariance @ X.T @ y / sigma**2, covariance


@mistake(linear_posterior)
def sds_for_variances(X, y, sigma, prior_sd):
    """You use sigma and prior_sd as variances. They are standard deviations, so square them."""
    return linear_posterior(X, y, np.sqrt(sigma), np.sqrt(prior_sd))


@mistake(linear_posterior)
def precision_returned(X, y, sigma, prior_sd):
    """Your matrix is the precision. The covariance is its inverse."""
    mean, covariance = linear_posterior(X, y, sigma, prior_sd)
    return mean, np.linalg.inv(covariance)


@mistake(linear_posterior)
def noise_missing_from_covariance(X, y, sigma, prior_sd):
    """Your matrix is the inverse from ridge regression, which still lacks a factor sigma^2."""
    mean, covariance = linear_posterior(X, y, sigma, prior_sd)
    return mean, covariance / sigma**2


@mistake(linear_posterior)
def noise_missing_from_mean(X, y, sigma, prior_sd):
    """Your mean is sigma^2 times too large. The term with y is divided by sigma^2 as well."""
    mean, covariance = linear_posterior(X, y, sigma, prior_sd)
    return mean * sigma**2, covariance


@mistake(linear_posterior)
def prior_added_everywhere(X, y, sigma, prior_sd):
    """You add the prior's precision to every entry. Independent priors add to the diagonal only."""
    covariance = np.linalg.inv(X.T @ X / sigma**2 + 1 / prior_sd**2)
    return covariance @ X.T @ y / sigma**2, covariance


def _own_posterior(growth_sd, coefficient_sd):
    design, growth = greenhouse_design(pd.read_csv("greenhouse.csv"))
    return linear_posterior(design, growth, growth_sd, coefficient_sd)


def light_effect(growth_sd, coefficient_sd):
    mean, covariance = _own_posterior(growth_sd, coefficient_sd)
    return Answer(
        [mean[1], np.sqrt(covariance[1, 1])],
        variance_given=([mean[1], covariance[1, 1]], "The second is the variance. Take its root."),
    )


def contrast_table(draws, level):
    contrasts = pd.DataFrame(
        {
            "compost - plain": draws["compost"],
            "manure - plain": draws["manure"],
            "compost - manure": draws["compost"] - draws["manure"],
        }
    )
    tail = (1 - level) / 2
    return pd.DataFrame(
        {
            "mean": contrasts.mean(),
            "lower": contrasts.quantile(tail),
            "upper": contrasts.quantile(1 - tail),
            "positive": (contrasts > 0).mean(),
        }
    )


@mistake(contrast_table)
def intercept_subtracted(draws, level):
    """You subtract the intercept. A soil's coefficient is already its difference from plain."""
    soils = draws[["compost", "manure"]]
    return contrast_table(soils.sub(draws["intercept"], axis=0), level)


@mistake(contrast_table)
def interval_ends_subtracted(draws, level):
    """You subtract the ends of two intervals. Subtract in each draw, and then take quantiles."""
    table, ends = contrast_table(draws, level), ["lower", "upper"]
    table.loc["compost - manure", ends] = table[ends].iloc[0] - table[ends].iloc[1]
    return table


@mistake(contrast_table)
def whole_tail_on_each_side(draws, level):
    """You leave 1 - level in each tail. The two tails share it."""
    return contrast_table(draws, 2 * level - 1)


@mistake(contrast_table)
def contrasts_in_columns(draws, level):
    """Your table is on its side. Each contrast should be a row."""
    return contrast_table(draws, level).T


def compost_beats_manure(growth_sd, coefficient_sd):
    mean, covariance = _own_posterior(growth_sd, coefficient_sd)
    lead, separately = mean[2] - mean[3], covariance[2, 2] + covariance[3, 3]
    chance = special.ndtr(lead / np.sqrt(separately - 2 * covariance[2, 3]))
    return Answer(
        chance,
        other_way_round=(1 - chance, "That is the probability that manure is the better."),
        correlation_ignored=(
            special.ndtr(lead / np.sqrt(separately)),
            "That treats the two coefficients as independent. Draw all four together.",
        ),
    )


def plot_growth_prediction(mean, covariance, sigma, lights):
    import matplotlib.pyplot as plt

    rows = np.array([[1, light - 10, 0, 0] for light in lights])
    sds = np.sqrt([row @ covariance @ row + sigma**2 for row in rows])
    plt.plot(lights, rows @ mean)
    plt.plot(lights, rows @ mean + 2 * sds, "k--")
    plt.plot(lights, rows @ mean - 2 * sds, "k--")
    plt.xlabel("light (hours)")
    plt.ylabel("growth (mm)")


def _lines(mean, lights, sds):
    centre = mean[0] + mean[1] * (lights - 10)
    return {"curves": [(lights, centre + steps * sds) for steps in (0, 2, -2)]}


def _variance_of_line(covariance, light):
    return covariance[0, 0] + (light - 10) * (
        2 * covariance[0, 1] + (light - 10) * covariance[1, 1]
    )


@expects(plot_growth_prediction)
def a_band_for_a_new_tray(mean, covariance, sigma, lights):
    return _lines(mean, lights, np.sqrt(_variance_of_line(covariance, lights) + sigma**2))


@mistake(plot_growth_prediction)
def noise_left_out(mean, covariance, sigma, lights):
    """Your band is for the average growth. A single new tray has its own noise too."""
    return a_band_for_a_new_tray(mean, covariance, 0, lights)


@mistake(plot_growth_prediction)
def coefficients_taken_as_known(mean, covariance, sigma, lights):
    """Your band holds only the noise. The line itself is uncertain too, above all at its ends."""
    return _lines(mean, lights, sigma)


@mistake(plot_growth_prediction)
def sds_added(mean, covariance, sigma, lights):
    """You add two standard deviations. Add the variances, and take the root of their sum."""
    return _lines(mean, lights, np.sqrt(_variance_of_line(covariance, lights)) + sigma)


@mistake(plot_growth_prediction)
def covariances_left_out(mean, covariance, sigma, lights):
    """You use only the diagonal of the covariance. The intercept and the slope vary together."""
    return a_band_for_a_new_tray(mean, np.diag(np.diag(covariance)), sigma, lights)


def new_tray_sd(growth_sd, coefficient_sd, planned_light):
    of_line = _variance_of_line(_own_posterior(growth_sd, coefficient_sd)[1], planned_light)
    return Answer(
        np.sqrt(of_line + growth_sd**2),
        noise_left_out=(np.sqrt(of_line), "That is for the average growth, not for one tray."),
        sds_added=(np.sqrt(of_line) + growth_sd, "Add the variances, not their roots."),
    )


@fair("numbers")
def soils_are_close(growth_sd, coefficient_sd):
    return 0.05 < compost_beats_manure(growth_sd, coefficient_sd).value < 0.95


def soil_advice(growth_sd, coefficient_sd):
    mean, covariance = _own_posterior(growth_sd, coefficient_sd)
    margins = 1.645 * np.sqrt(np.diag(covariance))
    compost, manure = (
        f"about {mean[i]:.0f} mm (90% sure to be {mean[i] - margins[i]:.0f} to"
        f" {mean[i] + margins[i]:.0f})"
        for i in (2, 3)
    )
    chance = compost_beats_manure(growth_sd, coefficient_sd).value
    return (
        f"Under the same light, compost adds {compost} to the growth in plain soil, and manure adds"
        f" {manure}. There is a {chance:.0%} chance that compost is the better of the two, so these"
        " trays don't settle that, and price may as well decide. These are averages: a single tray"
        f" can easily be {growth_sd:.0f} mm above or below."
    )


@rubric("soil_advice")
def what_good_advice_does():
    return [
        (1, "Gives a recommendation that follows from the table."),
        (
            1,
            "Gives the gain over plain soil in millimetres, with an interval that is read rightly.",
        ),
        (1, "Says how sure the comparison of compost with manure is, without calling them equal."),
        (1, "Can be understood by someone who knows no statistics."),
    ]
