r"""
## gamma_point_estimates
With shape $a$ and rate $b$ the mean is $a / b$, and the median is the 0.5 quantile. The log
density, $(a - 1) \log \theta - b \theta$, is flat at $(a - 1) / b$. For $a \le 1$ the density only
falls, and the mode is 0.

## binomial_map
A posterior Beta$(A, B)$ peaks at $(A - 1) / (A + B - 2)$ when both parameters exceed 1, at 0 when
$A \le 1 < B$, and at 1 when $B \le 1 < A$.

## demand_estimates
The classic Gamma(5, 2) has mean 2.5, median 2.335 and mode 2. The long right tail pulls the mean
most, so they always come in this order.

## mode_risk_formula
With posterior mean $m$ and variance $v$, the risk of $d$ under squared loss is
$E(d - \theta)^2 = v + (d - m)^2$. A Gamma has variance $a / b^2$, and its mode is $1 / b$ below its
mean. So the risk is $(a + 1) / b^2$.

## asymmetric_estimate
If $F$ is the posterior's distribution function, the risk has slope $c_o F(d) - c_u (1 - F(d))$.
That rises through 0 where

$$F(d) = \frac{c_u}{c_u + c_o}$$

so the best estimate is that quantile. Absolute loss is the case of equal costs, and gives the
median.

## contracted_supply
A shortage is the cost of an estimate that is too low, and a surplus of one that is too high. The
dearer a shortage is, the further above the median you should contract.

## estimate_risk
The risk is the loss averaged over the posterior. Apply the loss to the estimate minus each value,
and take the weighted sum.

## quartic_loss_choice
Symmetry is not enough to give the mean. Under $(d - \theta)^4$ the risk has slope
$4 E(d - \theta)^3$. At the mean that is $-4$ times the third central moment, $2 a / b^3$, so the
risk is still falling and the best estimate lies above the mean. For Gamma(5, 2) it is 2.824.

## action_risks
Each row of the table holds one action's losses. Its risk is their average under the states'
probabilities, so the risks are the table times that vector.

## bayes_action
The Bayes action has the least risk, and is often a hedge that is best in no single state. Planning
for the likeliest state ignores rare disasters, and planning for the worst ignores how rare they
are.

## best_plan_risk
Average each plan's losses first, and then take the least. Taking the least loss in each state first
would assume that you know the summer before you choose.
"""

import numpy as np
from scipy import special

from bayeslab import Answer, fair, mistake, route


def gamma_quantile(probability, shape, rate):
    # The same as stats.gamma.ppf(probability, shape, scale=1 / rate).
    return special.gammaincinv(shape, probability) / rate


def gamma_point_estimates(shape, rate):
    return shape / rate, gamma_quantile(0.5, shape, rate), max(shape - 1, 0) / rate


@mistake(gamma_point_estimates)
def rate_used_as_scale(shape, rate):
    """You use the rate as a scale. A larger rate should make all three estimates smaller."""
    return gamma_point_estimates(shape, 1 / rate)


@mistake(gamma_point_estimates)
def median_with_rate_as_scale(shape, rate):
    """Your median takes the rate for a scale. SciPy's scale is 1 / rate."""
    mean, _, mode = gamma_point_estimates(shape, rate)
    return mean, gamma_quantile(0.5, shape, 1 / rate), mode


@mistake(gamma_point_estimates)
def median_with_rate_as_shift(shape, rate):
    """In SciPy the slot after the shape shifts the distribution. Give the scale by name."""
    mean, _, mode = gamma_point_estimates(shape, rate)
    return mean, rate + gamma_quantile(0.5, shape, 1), mode


@mistake(gamma_point_estimates)
def negative_mode(shape, rate):
    """A Gamma has no negative values. With a shape below 1 it is highest at the boundary."""
    mean, median, _ = gamma_point_estimates(shape, rate)
    return mean, median, (shape - 1) / rate


@mistake(gamma_point_estimates)
def median_and_mode_swapped(shape, rate):
    """The median halves the mass and the mode is the peak. Yours have changed places."""
    mean, median, mode = gamma_point_estimates(shape, rate)
    return mean, mode, median


def binomial_map(k, n, alpha, beta):
    a, b = alpha + k, beta + n - k
    if a <= 1:
        return 0.0
    if b <= 1:
        return 1.0
    return (a - 1) / (a + b - 2)


@mistake(binomial_map)
def mean_for_mode(k, n, alpha, beta):
    """That is the posterior mean. The mode comes from the exponents, which are each 1 less."""
    return (alpha + k) / (alpha + beta + n)


@mistake(binomial_map)
def mle_for_map(k, n, alpha, beta):
    """That is the peak of the likelihood, which leaves out the prior."""
    return k / n


@mistake(binomial_map)
def boundary_missed(k, n, alpha, beta):
    """Your mode can leave [0, 1]. A density with no peak inside is highest at one of the ends."""
    return (alpha + k - 1) / (alpha + beta + n - 2)


@mistake(binomial_map)
def trials_for_failures(k, n, alpha, beta):
    """The posterior's second parameter gains the failures, and yours gains every trial."""
    return binomial_map(k, n + k, alpha, beta)


def demand_estimates(demand_shape, demand_rate):
    mean, median, mode = gamma_point_estimates(demand_shape, demand_rate)
    return Answer(
        [mean, median, mode],
        order_reversed=([mode, median, mean], "The order is mean, median, mode."),
        rate_as_scale=(
            list(gamma_point_estimates(demand_shape, 1 / demand_rate)),
            "Those take the rate for a scale, which is 1 / rate.",
        ),
    )


mode_risk_formula = Answer(
    "(a + 1) / b^2",
    risk_of_the_mean=("a / b^2", "That is the risk of the mean. Any other estimate does worse."),
    variance_dropped=("1 / b^2", "That is the loss if theta were surely at its mean. It varies."),
    distance_not_squared=("a / b^2 + 1 / b", "The distance from the mean is squared too."),
    estimate_for_risk=("(a - 1) / b", "That is the mode itself, not its expected loss."),
)


def asymmetric_estimate(shape, rate, cost_under, cost_over):
    return gamma_quantile(cost_under / (cost_under + cost_over), shape, rate)


@mistake(asymmetric_estimate)
def costs_swapped(shape, rate, cost_under, cost_over):
    """Your estimate moves the wrong way. When being too low costs more, it should rise."""
    return asymmetric_estimate(shape, rate, cost_over, cost_under)


@mistake(asymmetric_estimate)
def quantile_with_rate_as_scale(shape, rate, cost_under, cost_over):
    """You have the right quantile of the wrong Gamma. SciPy's scale is 1 / rate."""
    return asymmetric_estimate(shape, 1 / rate, cost_under, cost_over)


@mistake(asymmetric_estimate)
def probability_returned(shape, rate, cost_under, cost_over):
    """That is how much mass should lie below the estimate. Now find the value that has so much."""
    return cost_under / (cost_under + cost_over)


@mistake(asymmetric_estimate)
def costs_ignored(shape, rate, cost_under, cost_over):
    """That is the median, which is best only when the two costs are equal."""
    return gamma_quantile(0.5, shape, rate)


def contracted_supply(demand_shape, demand_rate, shortage_cost, surplus_cost):
    return Answer(
        asymmetric_estimate(demand_shape, demand_rate, shortage_cost, surplus_cost),
        costs_swapped=(
            asymmetric_estimate(demand_shape, demand_rate, surplus_cost, shortage_cost),
            "A shortage is the dearer error, so the supply should err on the high side.",
        ),
        mean_reported=(demand_shape / demand_rate, "That is the mean, which suits squared loss."),
    )


def estimate_risk(estimate, values, weights, loss):
    return weights @ loss(estimate - values)


@mistake(estimate_risk)
def loss_at_the_mean(estimate, values, weights, loss):
    """You average theta and then take the loss, as if theta were known. Average the losses."""
    return loss(estimate - weights @ values)


@mistake(estimate_risk)
def error_reversed(estimate, values, weights, loss):
    """Your error has the wrong sign. It is positive when the estimate is too high."""
    return weights @ loss(values - estimate)


@mistake(estimate_risk)
def weights_ignored(estimate, values, weights, loss):
    """Your average counts all values of theta alike. Each should count by its probability."""
    return np.mean(loss(estimate - values))


@mistake(estimate_risk)
def averaged_twice(estimate, values, weights, loss):
    """A sum with weights that total 1 is an average already, and you divide it again."""
    return np.mean(weights * loss(estimate - values))


quartic_loss_choice = Answer(
    "Above the mean, as the long right tail holds the worst errors.",
    symmetry_gives_mean=(
        "At the mean, as every symmetric loss leads to the mean.",
        "Squared loss gives the mean. Absolute loss is symmetric too, and does not.",
    ),
    symmetry_gives_median=(
        "At the median, as the two sides must then be equally likely.",
        "Equal chances balance absolute loss. A fourth power also weighs the size of each error.",
    ),
    steep_gives_mode=(
        "Below the median, as a steep loss draws it towards the mode.",
        "The mode suits a loss that treats all misses alike. A steep loss fears the distant ones.",
    ),
)


def action_risks(loss_table, probabilities):
    return loss_table @ probabilities


@mistake(action_risks)
def states_equally_likely(loss_table, probabilities):
    """You average each row as if all states were equally likely."""
    return loss_table.mean(axis=1)


@mistake(action_risks)
def risks_averaged_twice(loss_table, probabilities):
    """The probabilities sum to 1, so the weighted losses should be added, not averaged."""
    return (loss_table * probabilities).mean(axis=1)


@mistake(action_risks)
def summed_over_actions(loss_table, probabilities):
    """You have a number for each state. An action's risk sums over the states, along its row."""
    return (loss_table * probabilities).sum(axis=0)


def bayes_action(loss_table, probabilities):
    return int(np.argmin(action_risks(loss_table, probabilities)))


@fair(bayes_action)
def _clear_winner(loss_table, probabilities):
    best, second = np.sort(action_risks(loss_table, probabilities))[:2]
    return second - best > 0.005


@mistake(bayes_action)
def greatest_risk(loss_table, probabilities):
    """You pick the action of greatest risk. The table holds losses, so less is better."""
    return int(np.argmax(action_risks(loss_table, probabilities)))


@mistake(bayes_action)
def best_in_likeliest_state(loss_table, probabilities):
    """You act as if the likeliest state were certain. The other states' losses count too."""
    return int(np.argmin(loss_table[:, np.argmax(probabilities)]))


@mistake(bayes_action)
def best_worst_case(loss_table, probabilities):
    """You pick the action with the mildest worst case, however unlikely that case is."""
    return int(np.argmin(loss_table.max(axis=1)))


@mistake(bayes_action)
def counted_from_one(loss_table, probabilities):
    """You have the right action, but rows are counted from 0."""
    return bayes_action(loss_table, probabilities) + 1


@mistake(bayes_action)
def risk_for_action(loss_table, probabilities):
    """That is the least risk. The row of the action that has it is asked for."""
    return action_risks(loss_table, probabilities).min()


def best_plan_risk(plan_losses, summer_chances):
    risks = action_risks(plan_losses, summer_chances)
    return Answer(
        risks[bayes_action(plan_losses, summer_chances)],
        state_known_first=(
            plan_losses.min(axis=0) @ summer_chances,
            "That picks a plan after seeing the summer. One plan must serve for all three.",
        ),
    )


@route(best_plan_risk)
def _least_of_the_risks(plan_losses, summer_chances):
    return action_risks(plan_losses, summer_chances).min()
