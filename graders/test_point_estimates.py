import numpy as np

from bayeslab import Choice, Expression, Formula, Number, ask, assert_close, function

# Leaves room for an optimizer or a grid, as the statement promises.
ESTIMATE_TOLERANCE = 0.002


def numbers(rng):
    drought, dry = int(rng.integers(8, 21)), int(rng.integers(25, 38))
    typical_losses = np.array([[0, 30, 200], [15, 20, 90], [60, 60, 65], [10, 55, 150]])
    return {
        "demand_shape": round(rng.uniform(2.5, 9), 1),
        "demand_rate": round(rng.uniform(1.3, 3.5), 1),
        "shortage_cost": rng.integers(5, 15),
        "surplus_cost": rng.integers(1, 4),
        "summer_chances": np.array([100 - dry - drought, dry, drought]) / 100,
        "plan_losses": rng.permutation(typical_losses + rng.integers(0, 12, size=(4, 3))),
    }


def gamma(rng):
    return {"shape": round(rng.uniform(1.5, 7), 1), "rate": round(rng.uniform(0.6, 3), 1)}


def falling_gamma(rng):
    return gamma(rng) | {"shape": round(rng.uniform(0.7, 0.9), 2)}


@function(
    gamma, points=2, edges={"a shape below 1": falling_gamma}, returns=["mean", "median", "mode"]
)
def test_gamma_point_estimates(got, want):
    """The mean, median and mode of a Gamma"""
    assert_close(got, want, abs=ESTIMATE_TOLERANCE)


def trials(rng):
    n = rng.integers(4, 16)
    alpha, beta = rng.integers(1, 10, size=2) / 2
    return {"k": rng.integers(1, n), "n": n, "alpha": alpha, "beta": beta}


def no_successes(rng):
    return trials(rng) | {"k": 0, "alpha": round(rng.uniform(0.2, 0.6), 1)}


def no_failures(rng):
    case = trials(rng)
    return case | {"k": case["n"], "beta": round(rng.uniform(0.2, 0.6), 1)}


def one_failure(rng):
    case = no_failures(rng)
    return case | {"k": case["n"] - 1}


@function(
    trials,
    points=2,
    edges={
        "no successes": no_successes,
        "no failures": no_failures,
        "one success and an alpha below 1": lambda rng: no_successes(rng) | {"k": 1},
        "one failure and a beta below 1": one_failure,
    },
)
def test_binomial_map(got, want):
    """The posterior mode of a proportion"""
    assert_close(got, want, abs=ESTIMATE_TOLERANCE)


test_demand_estimates = ask(
    "Your three estimates of demand", Number(digits=3, size=3), builds_on=["gamma_point_estimates"]
)
test_mode_risk_formula = ask("The risk of the mode", Formula({"a": (1.5, 12), "b": (0.3, 5)}))


def gamma_and_costs(rng):
    cost_under, cost_over = rng.choice(np.arange(1, 10), size=2, replace=False)
    return gamma(rng) | {"cost_under": cost_under, "cost_over": cost_over}


@function(gamma_and_costs, points=2, count=8, seconds=10)
def test_asymmetric_estimate(got, want):
    """The best estimate when the two errors cost differently"""
    assert_close(got, want, abs=ESTIMATE_TOLERANCE)


test_contracted_supply = ask(
    "Your best supply", Number(digits=3), builds_on=["asymmetric_estimate"]
)


def percentages(rng, size):
    return (1 + rng.multinomial(100 - size, rng.dirichlet(np.ones(size)))) / 100


def estimate_and_loss(rng):
    size = rng.integers(4, 8)
    values = rng.integers(0, 5) + np.arange(size) / 2
    loss = Expression(
        "abs(error) ** power * (1 + tilt * sign(error))",
        "error",
        power=float(rng.choice([1, 2, 4])),
        tilt=float(rng.choice([-0.8, -0.5, 0, 0.5, 0.8])),
    )
    return {
        "estimate": round(rng.uniform(values[1], values[-2]), 1),
        "values": values,
        "weights": percentages(rng, size),
        "loss": loss,
    }


@function(estimate_and_loss)
def test_estimate_risk(got, want):
    """The risk of an estimate under any loss"""
    assert_close(got, want)


test_quartic_loss_choice = ask("Another symmetric loss", Choice())


def decision(rng):
    actions, states = rng.integers(4, 7), rng.integers(3, 5)
    return {
        "loss_table": rng.integers(0, 100, size=(actions, states)).astype(float),
        "probabilities": percentages(rng, states),
    }


@function(decision)
def test_action_risks(got, want):
    """The risk of each action"""
    assert_close(got, want)


@function(decision, count=24, builds_on=["action_risks"])
def test_bayes_action(got, want):
    """The Bayes action"""
    assert_close(got, want)


test_best_plan_risk = ask(
    "The risk of your best plan", Number(digits=3), builds_on=["action_risks", "bayes_action"]
)


def picture(figure, demand_shape, demand_rate, shortage_cost, surplus_cost):
    """Your posterior for the demand, and three ways to count the cost of an error. Each loss picks
    another point of the same posterior."""
    belief, losses = figure.subplots(1, 2)
    theta = np.linspace(0, (demand_shape + 5 * demand_shape**0.5) / demand_rate, 300)[1:]
    belief.fill_between(theta, theta ** (demand_shape - 1) / np.exp(demand_rate * theta), alpha=0.6)
    belief.set(xlabel="demand θ", ylabel="posterior density", yticks=[], ylim=0)
    error = np.linspace(-2, 2, 201)
    losses.plot(error, error**2, label="squared")
    losses.plot(error, np.abs(error), label="absolute")
    losses.plot(
        error, np.maximum(-shortage_cost * error, surplus_cost * error), label="your town's"
    )
    losses.set(xlabel="estimate − θ", ylabel="loss")
    losses.legend(loc="upper center")
