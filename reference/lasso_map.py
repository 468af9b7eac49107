r"""
## soft_threshold
For $u > 0$ the derivative of $(z - u)^2 / 2 + t |u|$ is $u - z + t$, with root $z - t$, which is
positive only if $z > t$. Likewise $z + t$ serves if $z < -t$. In between, the function rises on
both sides of the corner, and the minimum is at 0.

## plot_threshold_rules
Draw each rule against $z$. The lasso pulls with the same force however small the estimate is, so
its line has a flat stretch. Ridge's pull fades near zero, and never gets an estimate all the way
there.

## laplace_map_mean, laplace_dead_zone
Without constants the negative log posterior is $n (\bar x - \mu)^2 / (2 \sigma^2) + |\mu| / b$.
Times $\sigma^2 / n$, it is the small problem with $z = \bar x$ and $t = \sigma^2 / (n b)$. More
data or a wider prior narrow the band that maps to 0.

## lasso_objective
Take half the sum of the squared residuals, and add $\lambda$ times the sum of the coefficients'
absolute values.

## bakery_penalty
The negative log posterior is $\text{RSS} / (2 \sigma^2) + \sum_j |\beta_j| / b$. Times $\sigma^2$,
it is $L$ with $\lambda = \sigma^2 / b$. Beside a whole RSS the penalty would be twice that: a value
of $\lambda$ means nothing without its objective.

## lasso_coordinate
Let $r$ be what the other columns leave unexplained, and $d = X_j \cdot X_j$. Dividing $L$ by $d$
and completing the square gives the small problem with $z = (X_j \cdot r) / d$ and
$t = \lambda / d$.

## lasso_fit
Start at zero, and replace each coefficient in turn by its best value given the latest values of the
others. No step can raise the objective. Stop when a whole sweep moves nothing by more than a small
amount.

## bakery_effects
Fit the lasso to the recipes and rises, at the penalty that makes it the MAP under your prior.

## bakery_silencing_penalty
When all coefficients are zero the residual is $y$, and coefficient $j$ stays at zero if
$|X_j \cdot y| \le \lambda$. So the least penalty that removes them all is the largest
$|X_j \cdot y|$.

## lasso_zero_meaning
The posterior is a continuous density with a corner at its peak. It gives probability 0 to
$\beta_j = 0$, and its mean is in general not zero. Sparsity belongs to the MAP as a summary. To ask
whether an effect is absent, the prior must give that a probability of its own.
"""

import matplotlib.pyplot as plt
import numpy as np

from bayeslab import Answer, expects, fair, mistake


def soft_threshold(z, t):
    if abs(z) <= t:
        return 0.0
    return z - t if z > 0 else z + t


@mistake(soft_threshold)
def hard_threshold(z, t):
    """You leave large values as they are. The penalty pulls on those too."""
    return z if abs(z) > t else 0.0


@mistake(soft_threshold)
def negatives_zeroed(z, t):
    """You send every negative z to zero. The problem is symmetric: a very negative z survives."""
    return max(z - t, 0.0)


@mistake(soft_threshold)
def sign_lost(z, t):
    """The size is right, but a negative z should give a negative result."""
    return max(abs(z) - t, 0.0)


@mistake(soft_threshold)
def shrunk_past_zero(z, t):
    """A small z comes out on the other side of zero. The pull stops once it gets there."""
    return z - t * np.sign(z)


def plot_threshold_rules(zs, t):
    plt.plot(zs, [soft_threshold(z, t) for z in zs], label="lasso")
    plt.plot(zs, zs / (1 + t), label="ridge")
    plt.xlabel("estimate without a penalty")
    plt.ylabel("estimate with the penalty")
    plt.legend()


@expects(plot_threshold_rules)
def both_rules(zs, t):
    return {"curves": [(zs, [soft_threshold(z, t) for z in zs]), (zs, zs / (1 + t))]}


@mistake(plot_threshold_rules)
def ridge_penalty_doubled(zs, t):
    """Your ridge curve shrinks too much. Its penalty is halved here, like the squared error."""
    return {"curves": [(zs, [soft_threshold(z, t) for z in zs]), (zs, zs / (1 + 2 * t))]}


def laplace_map_mean(x, sigma2, b):
    return soft_threshold(np.mean(x), sigma2 / (len(x) * b))


@mistake(laplace_map_mean)
def sample_size_dropped(x, sigma2, b):
    """Your threshold is that of one observation. More data should weaken the prior's pull."""
    return laplace_map_mean(x, sigma2 * len(x), b)


@mistake(laplace_map_mean)
def threshold_doubled(x, sigma2, b):
    """Your threshold is twice too large. The small problem keeps a 1/2 in front of its square."""
    return laplace_map_mean(x, 2 * sigma2, b)


@mistake(laplace_map_mean)
def threshold_halved(x, sigma2, b):
    """Your threshold is half its size. The 2 in the Laplace density only normalises it."""
    return laplace_map_mean(x, sigma2 / 2, b)


@mistake(laplace_map_mean)
def noise_dropped(x, sigma2, b):
    """Your threshold ignores the noise. Noisier data should give way to the prior more."""
    return laplace_map_mean(x, 1.0, b)


@mistake(laplace_map_mean)
def scale_taken_for_sd(x, sigma2, b):
    """You treated b as the prior's standard deviation. It is the scale in the exponent."""
    return laplace_map_mean(x, sigma2, b / np.sqrt(2))


laplace_dead_zone = Answer(
    "sigma2 / (n * b)",
    sample_size_dropped=("sigma2 / b", "That holds for one observation. The band narrows with n."),
    threshold_doubled=("2 * sigma2 / (n * b)", "Keep the 1/2 in front of the square."),
    threshold_halved=("sigma2 / (2 * n * b)", "The 2 in the Laplace density only normalises it."),
    scale_inverted=("sigma2 * b / n", "A larger b is a wider prior, which should pull less."),
)


def lasso_objective(X, y, beta, lam):
    residuals = y - X @ beta
    return residuals @ residuals / 2 + lam * np.abs(beta).sum()


@mistake(lasso_objective)
def squares_not_halved(X, y, beta, lam):
    """This objective has half the sum of squares, and yours has all of it."""
    return 2 * lasso_objective(X, y, beta, lam / 2)


@mistake(lasso_objective)
def squares_averaged(X, y, beta, lam):
    """You average the squared residuals, as some libraries do. This objective sums them."""
    return lasso_objective(X, y, beta, lam * len(y)) / len(y)


@mistake(lasso_objective)
def signed_penalty(X, y, beta, lam):
    """Negative coefficients lower your penalty. It should depend on their sizes alone."""
    return lasso_objective(X, y, beta, 0) + lam * beta.sum()


@mistake(lasso_objective)
def squared_penalty(X, y, beta, lam):
    """Squared coefficients are ridge's penalty. The Laplace prior leads to absolute values."""
    return lasso_objective(X, y, beta, 0) + lam * beta @ beta


def bakery_penalty(noise_variance, laplace_scale):
    lam = noise_variance / laplace_scale
    return Answer(
        lam,
        whole_sum_of_squares=(2 * lam, "That goes with the whole sum of squares, and L has half."),
        noise_dropped=(
            1 / laplace_scale,
            "That goes with the negative log-likelihood, not with L.",
        ),
        ratio_inverted=(1 / lam, "A wider prior should mean a smaller penalty."),
    )


def lasso_coordinate(X, y, beta, j, lam):
    column = X[:, j]
    unexplained = y - X @ beta + column * beta[j]
    return soft_threshold(column @ unexplained, lam) / (column @ column)


@mistake(lasso_coordinate)
def own_contribution_removed(X, y, beta, j, lam):
    """Your residuals also subtract coefficient j's old contribution. Subtract only the others'."""
    column = X[:, j]
    return soft_threshold(column @ (y - X @ beta), lam) / (column @ column)


@mistake(lasso_coordinate)
def unit_columns_assumed(X, y, beta, j, lam):
    """Your update is right only for columns of length 1. A longer one needs less coefficient."""
    return lasso_coordinate(X, y, beta, j, lam) * (X[:, j] @ X[:, j])


@mistake(lasso_coordinate)
def threshold_not_rescaled(X, y, beta, j, lam):
    """You divided z by the column's squared length, but not the threshold. It scales all of L."""
    return lasso_coordinate(X, y, beta, j, lam * (X[:, j] @ X[:, j]))


@mistake(lasso_coordinate)
def other_columns_ignored(X, y, beta, j, lam):
    """You fit column j to all of y. Fit it to what the other coefficients leave unexplained."""
    return lasso_coordinate(X, y, np.zeros_like(beta), j, lam)


def lasso_fit(X, y, lam):
    beta = np.zeros(X.shape[1])
    for _ in range(100):
        largest_move = 0.0
        for j in range(len(beta)):
            best = lasso_coordinate(X, y, beta, j, lam)
            largest_move = max(largest_move, abs(best - beta[j]))
            beta[j] = best
        if largest_move < 1e-6:
            break
    return beta


def _well_conditioned(X):
    """Whether the distinct columns are so far from collinear that a few sweeps converge."""
    columns = np.array(list(set(map(tuple, X.T))))
    gram = columns @ columns.T
    lengths = np.sqrt(np.diag(gram))
    return lengths.min() > 1 and np.linalg.eigvalsh(gram / np.outer(lengths, lengths))[0] > 0.3


@fair(lasso_fit)
def converges_quickly(X, y, lam):
    return _well_conditioned(X) and np.abs(X.T @ y).max() > 2 * lam


@mistake(lasso_fit)
def single_sweep(X, y, lam):
    """You stop after one sweep. Later updates change what is best for the earlier coefficients."""
    beta = np.zeros(X.shape[1])
    for j in range(len(beta)):
        beta[j] = lasso_coordinate(X, y, beta, j, lam)
    return beta


@mistake(lasso_fit)
def least_squares_thresholded(X, y, lam):
    """Thresholding the least-squares fit works only for orthogonal columns of length 1."""
    return np.array([soft_threshold(z, lam) for z in np.linalg.pinv(X) @ y])


@mistake(lasso_fit)
def penalty_halved(X, y, lam):
    """You minimised the whole sum of squares plus the penalty. L has half the sum of squares."""
    return lasso_fit(X, y, lam / 2)


def bakery_effects(recipes, rises, noise_variance, laplace_scale):
    lam = bakery_penalty(noise_variance, laplace_scale).value
    return Answer(
        list(lasso_fit(recipes, rises, lam)),
        prior_dropped=(
            list(np.linalg.solve(recipes.T @ recipes, recipes.T @ rises)),
            "That is the least-squares fit, which leaves out the prior.",
        ),
    )


def bakery_silencing_penalty(recipes, rises):
    pulls = np.abs(recipes.T @ rises)
    return Answer(
        pulls.max(),
        whole_sum_of_squares=(
            2 * pulls.max(),
            "That goes with the whole sum of squares, and L has half.",
        ),
        weakest_column=(
            pulls.min(),
            "That holds back only the weakest column. All must stay at 0.",
        ),
    )


@fair("numbers")
def one_effect_vanishes(recipes, rises, noise_variance, laplace_scale):
    if not _well_conditioned(recipes):
        return False
    return np.count_nonzero(lasso_fit(recipes, rises, noise_variance / laplace_scale)) == 2


lasso_zero_meaning = Answer(
    "Its joint peak is there, yet all the probability is on other values.",
    point_mass=(
        "It puts more than half of its probability on exactly zero.",
        "The prior is a density, so the posterior is one too, and gives any single value none.",
    ),
    mean_is_zero=(
        "It is centred on zero, so the posterior mean is zero as well.",
        "The data tilt the density to one side, which moves the mean but not the peak.",
    ),
    data_say_nothing=(
        "It equals the prior, as the data say nothing about this effect.",
        "The data do reshape it. They just don't pull hard enough to move the peak off the corner.",
    ),
)
