r"""The worked figures use the classic posteriors: Beta(48, 352) for B and Beta(40, 360) for A.

## prob_b_beats_a
Given $\theta_B = t$, B is better when $\theta_A < t$. Averaging over B gives
$\int f_B(t) F_A(t) \, dt$, which a fine grid or `quad` can work out.

## prob_lift_exceeds
Given $\theta_B = t$, the lift exceeds a margin $d$ when $\theta_A < t - d$. Averaging over B gives
$\int f_B(t) F_A(t - d) \, dt$.

## checkout_chance_better
Each page's posterior is Beta(1 + sales, 1 + visitors − sales). The classic chance that B is better
is 0.818.

## checkout_chance_lift
Use both pages' posteriors with your margin. The classic chance of a lift over three points is only
0.324: "probably better" is far from "better by enough".

## ab_expected_losses
$\max(\theta_B - \theta_A, 0)$ is the integral over $t$ of the indicator of
$\theta_A < t < \theta_B$. Its expectation is, by independence, $\int F_A(t) (1 - F_B(t)) \, dt$,
and the other loss swaps A and B.

## switching_gain
Profit is linear in the rate, so the expected gain from switching is
$\text{worth} \cdot (E[\theta_B] - E[\theta_A]) - \text{cost}$. No level such as 95% appears.

## best_page
Compare every page with the current one by its expected gain after its own cost, and take the
largest. A page that is almost surely better may not repay its cost, and an uncertain one may be
well worth it.

## checkout_gain
Use the two posteriors, not the observed shares, with your shop's worth and cost. The uncertainty
matters for another decision: whether to pay for more data.

## simulate_peeking
Simulate each test to its last look, keeping the running total of sales, and apply the rule at every
look. One share counts the tests that cross the line at the last look, and the other those that
cross it at any.

## peeking_effect
A stopping rule that depends only on the data multiplies the likelihood by a factor free of
$\theta$, so the posterior for the data in hand is unchanged. But how often a rule fires at a fixed
true rate is a fact about all the data that might have come, and every look is another chance to
cross the line. At a true rate and baseline of one half, a threshold of 0.95 is crossed 5.2% of the
time with one look at 200 visitors, and 31.3% of the time with a look after each.
"""

import numpy as np
from scipy import special

from bayeslab import Answer, Law, expects, fair, mistake, route

# The middles of equal cells. It takes thousands to resolve a posterior like Beta(3, 500).
RATES = (np.arange(4000) + 0.5) / 4000


def beta_density(post):
    alpha, beta = post
    log_kernel = (alpha - 1) * np.log(RATES) + (beta - 1) * np.log1p(-RATES)
    return np.exp(log_kernel - special.betaln(alpha, beta))


def beta_cdf(post, rates):
    return special.betainc(*post, np.clip(rates, 0, 1))


def mean_rate(post):
    return post[0] / sum(post)


def _variance(post):
    return mean_rate(post) * (1 - mean_rate(post)) / (sum(post) + 1)


def prob_b_beats_a(post_a, post_b):
    return np.mean(beta_density(post_b) * beta_cdf(post_a, RATES))


@mistake(prob_b_beats_a)
def direction_reversed(post_a, post_b):
    """That is the probability that A is the better page."""
    return prob_b_beats_a(post_b, post_a)


@mistake(prob_b_beats_a)
def means_compared(post_a, post_b):
    """You say only which mean is higher. Both rates are uncertain, so either could be better."""
    return float(mean_rate(post_b) > mean_rate(post_a))


@mistake(prob_b_beats_a)
def a_fixed_at_its_mean(post_a, post_b):
    """You compare B with A's mean, as if A's rate were known. It is uncertain too."""
    return 1 - beta_cdf(post_b, mean_rate(post_a))


@mistake(prob_b_beats_a)
def normal_approximation(post_a, post_b):
    """You treat the difference as Normal. That is close, but these Betas are skewed: integrate."""
    sd = np.sqrt(_variance(post_a) + _variance(post_b))
    return special.ndtr((mean_rate(post_b) - mean_rate(post_a)) / sd)


def prob_lift_exceeds(post_a, post_b, margin):
    return np.mean(beta_density(post_b) * beta_cdf(post_a, RATES - margin))


@mistake(prob_lift_exceeds)
def margin_ignored(post_a, post_b, margin):
    """That is the chance of any lift at all. B must be ahead by more than the margin."""
    return prob_lift_exceeds(post_a, post_b, 0)


@mistake(prob_lift_exceeds)
def margin_on_wrong_side(post_a, post_b, margin):
    """Your margin is a head start for B. A larger margin should be harder to beat."""
    return prob_lift_exceeds(post_a, post_b, -margin)


@mistake(prob_lift_exceeds)
def relative_lift(post_a, post_b, margin):
    """You read the margin as a share of A's rate. Here it is a difference between the rates."""
    return np.mean(beta_density(post_b) * beta_cdf(post_a, RATES / (1 + margin)))


@mistake(prob_lift_exceeds)
def lift_below_margin(post_a, post_b, margin):
    """That is the chance that the lift falls short of the margin."""
    return 1 - prob_lift_exceeds(post_a, post_b, margin)


def flat_posterior(sales, visitors):
    return 1 + sales, 1 + visitors - sales


def checkout_chance_better(sales_a, visitors_a, sales_b, visitors_b):
    post_a, post_b = flat_posterior(sales_a, visitors_a), flat_posterior(sales_b, visitors_b)
    chance = prob_b_beats_a(post_a, post_b)
    return Answer(chance, direction_reversed=(1 - chance, "That is the chance that A is better."))


def checkout_chance_lift(sales_a, visitors_a, sales_b, visitors_b, wanted_lift):
    post_a, post_b = flat_posterior(sales_a, visitors_a), flat_posterior(sales_b, visitors_b)
    chance = prob_lift_exceeds(post_a, post_b, wanted_lift)
    return Answer(
        chance,
        lift_below_margin=(1 - chance, "That is the chance that the lift falls short."),
    )


def ab_expected_losses(post_a, post_b):
    below_a, below_b = beta_cdf(post_a, RATES), beta_cdf(post_b, RATES)
    return np.mean(below_a * (1 - below_b)), np.mean(below_b * (1 - below_a))


@mistake(ab_expected_losses)
def negative_losses_counted(post_a, post_b):
    """You average the plain difference. When the chosen page is better, the loss is just zero."""
    lift = mean_rate(post_b) - mean_rate(post_a)
    return lift, -lift


@mistake(ab_expected_losses)
def loss_at_the_means(post_a, post_b):
    """You take the loss at the posterior means. Take it for each pair of rates, then average."""
    lift = mean_rate(post_b) - mean_rate(post_a)
    return max(lift, 0.0), max(-lift, 0.0)


@mistake(ab_expected_losses)
def loss_given_wrong(post_a, post_b):
    """You average only where the choice is wrong. The rest counts too, with a loss of zero."""
    keeping, switching = ab_expected_losses(post_a, post_b)
    chance = prob_b_beats_a(post_a, post_b)
    return keeping / chance, switching / (1 - chance)


def switching_gain(post_a, post_b, worth, cost):
    return worth * (mean_rate(post_b) - mean_rate(post_a)) - cost


@route(switching_gain)
def gain_from_losses(post_a, post_b, worth, cost):
    keeping, switching = ab_expected_losses(post_a, post_b)
    return worth * (keeping - switching) - cost


@mistake(switching_gain)
def cost_left_out(post_a, post_b, worth, cost):
    """That is the extra income alone. The switch has to be paid for."""
    return switching_gain(post_a, post_b, worth, 0)


@mistake(switching_gain)
def upside_only(post_a, post_b, worth, cost):
    """You count what is won when B is better, but not what is lost when it is worse."""
    return worth * ab_expected_losses(post_a, post_b)[0] - cost


@mistake(switching_gain)
def lift_weighted_by_chance(post_a, post_b, worth, cost):
    """The mean lift already allows for B being worse. Weighting it by a chance does so twice."""
    return switching_gain(post_a, post_b, worth * prob_b_beats_a(post_a, post_b), cost)


def best_page(posteriors, worth, costs):
    pages = zip(posteriors, costs, strict=True)
    return int(
        np.argmax([switching_gain(posteriors[0], post, worth, cost) for post, cost in pages])
    )


@fair(best_page)
def clear_winner(posteriors, worth, costs):
    profits = np.sort(worth * np.array([mean_rate(post) for post in posteriors]) - costs)
    return profits[-1] - profits[-2] > 1e-3 * worth


@mistake(best_page)
def highest_rate_chosen(posteriors, worth, costs):
    """You pick the page that converts best, even when its lead doesn't repay its cost."""
    return best_page(posteriors, worth, [0] * len(costs))


@mistake(best_page)
def always_switches(posteriors, worth, costs):
    """You pick the best of the new pages. Keeping the current one is an action too."""
    return 1 + best_page(posteriors[1:], worth, costs[1:])


def checkout_gain(sales_a, visitors_a, sales_b, visitors_b, traffic_worth, switching_cost):
    post_a, post_b = flat_posterior(sales_a, visitors_a), flat_posterior(sales_b, visitors_b)
    gain = switching_gain(post_a, post_b, traffic_worth, switching_cost)
    return Answer(
        gain,
        cost_left_out=(gain + switching_cost, "That is the extra income before the cost."),
        prior_dropped=(
            traffic_worth * (sales_b / visitors_b - sales_a / visitors_a) - switching_cost,
            "That uses the observed shares. The expected rates are the posterior means.",
        ),
    )


def chance_above(sales, visitors, baseline):
    return 1 - special.betainc(*flat_posterior(sales, visitors), baseline)


def simulate_peeking(true_rate, baseline, batch, looks, threshold, reps, rng):
    sales = rng.binomial(batch, true_rate, (reps, looks)).cumsum(axis=1)
    visitors = batch * np.arange(1, looks + 1)
    declared = chance_above(sales, visitors, baseline) > threshold
    return declared[:, -1].mean(), declared.any(axis=1).mean()


def _declares(visitors, baseline, threshold, prior):
    """Whether a look declares B better, for each number of sales from 0 to `visitors`."""
    sales = np.arange(visitors + 1)
    return 1 - special.betainc(prior[0] + sales, prior[1] + visitors - sales, baseline) > threshold


def _exact_shares(true_rate, baseline, batch, looks, threshold, prior=(1, 1)):
    sales = np.arange(batch + 1)
    one_batch = special.comb(batch, sales) * true_rate**sales * (1 - true_rate) ** (batch - sales)
    every_path = undeclared = np.ones(1)
    for look in range(1, looks + 1):
        declares = _declares(look * batch, baseline, threshold, prior)
        every_path = np.convolve(every_path, one_batch)
        undeclared = np.convolve(undeclared, one_batch) * ~declares
    return np.array([every_path[declares].sum(), 1 - undeclared.sum()])


@expects(simulate_peeking)
def shares_by_counting_paths(true_rate, baseline, batch, looks, threshold, reps):
    shares = _exact_shares(true_rate, baseline, batch, looks, threshold)
    return [Law.share(share, reps) for share in shares]


@fair(simulate_peeking)
def short_tests_show_near_misses(true_rate, baseline, batch, looks, threshold, reps):
    """A prior that is off by one, or an earlier look taken for the last, must stand out."""
    if looks > 3:
        return True
    test = true_rate, baseline, batch
    right = _exact_shares(*test, looks, threshold)
    priors = [(1e-9, 1), (2, 1), (1, 1e-9), (1, 2)]
    gaps = [np.abs(_exact_shares(*test, looks, threshold, p) - right).max() for p in priors]
    gaps += [abs(_exact_shares(*test, look, threshold)[0] - right[0]) for look in range(1, looks)]
    return min(gaps) > 0.11


@fair(simulate_peeking)
def no_look_on_the_threshold(true_rate, baseline, batch, looks, threshold, reps):
    return all(
        np.abs(chance_above(np.arange(visitors + 1), visitors, baseline) - threshold).min() > 1e-6
        for visitors in batch * np.arange(1, looks + 1)
    )


@mistake(simulate_peeking)
def earlier_looks_forgotten(true_rate, baseline, batch, looks, threshold, reps, rng):
    """Both your shares depend on the last look alone. The second counts any look that declares."""
    return simulate_peeking(true_rate, baseline, batch * looks, 1, threshold, reps, rng)


@mistake(simulate_peeking)
def independent_looks(true_rate, baseline, batch, looks, threshold, reps, rng):
    """Your looks don't share their data. Each should see all the earlier visitors and one more
    batch, which makes the looks of a test agree more often."""
    visitors = batch * np.arange(1, looks + 1)
    sales = rng.binomial(visitors, true_rate, (reps, looks))
    declared = chance_above(sales, visitors, baseline) > threshold
    return declared[:, -1].mean(), declared.any(axis=1).mean()


@mistake(simulate_peeking)
def last_batch_missed(true_rate, baseline, batch, looks, threshold, reps, rng):
    """Your tests stop one batch early. There is a look after every batch, the last included."""
    return simulate_peeking(true_rate, baseline, batch, looks - 1, threshold, reps, rng)


peeking_effect = Answer(
    "The rate of false alarms, but not the posterior for the data seen.",
    posterior_needs_correction=(
        "The posterior for the data seen, but not the rate of false alarms.",
        "It is the other way round: the rule adds no factor with theta in it to the likelihood.",
    ),
    bayes_is_immune=(
        "Neither the rate of false alarms nor the posterior for the data seen.",
        "The posterior is the same, but every look is one more chance to cross the threshold.",
    ),
    everything_changes=(
        "Both the rate of false alarms and the posterior for the data seen.",
        "False alarms do rise, but the same data have the same likelihood, and so one posterior.",
    ),
)
