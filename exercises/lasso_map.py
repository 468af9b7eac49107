# %% about
minutes = 60
after = ["map_ridge"]

# %% [markdown]
# # The lasso is a MAP estimate
#
# A bakery changes three things in its recipe (yeast, salt and proving time, the columns of
# `recipes`) and records how much higher or lower than usual each of eight loaves rises (`rises`).
# The baker suspects that some of the changes do nothing.
#
# The model is $y = X \beta + \text{noise}$, with no intercept, and with independent Normal noise of
# known variance $\sigma^2$ = {{ noise_variance }}. Each coefficient independently has a Laplace
# prior with scale $b$ = {{ laplace_scale }}:
#
# $$p(\beta_j) = \frac{1}{2 b} e^{-|\beta_j| / b}.$$
#
# A Normal prior gave ridge regression, which shrinks every coefficient a little. The Laplace
# density has a sharp corner at zero, and you will see that this sets some to zero exactly.

# %%
import matplotlib.pyplot as plt
import numpy as np

# %% numbers
recipes = np.array(
    [
        [1.0, 0.5, -0.5],
        [-1.0, 0.0, 1.0],
        [0.5, -1.0, 1.5],
        [2.0, 1.0, 0.5],
        [-1.5, -1.0, -1.0],
        [0.0, 1.5, -1.5],
        [-0.5, 0.5, 1.0],
        [1.0, -0.5, -1.0],
    ]
)
rises = np.array([2.4, -3.1, -0.2, 3.3, -2.2, 1.9, -1.6, 2.7])
noise_variance = 1.5
laplace_scale = 0.6

# %% [markdown]
# ## One number
#
# Everything here rests on a small problem: given $z$ and $t \ge 0$, which $u$ minimizes
#
# $$\frac{1}{2} (z - u)^2 + t |u| \, ?$$
#
# The answer is called the *soft threshold* of $z$ at $t$. The function is a parabola on each side
# of zero, so find the lowest point for $u > 0$ and for $u < 0$. If neither parabola has its lowest
# point on its own side, the minimum is at the corner.


# %%
def soft_threshold(z, t):
    """The u that minimizes (z - u)**2 / 2 + t * abs(u), for numbers z and t >= 0.

    soft_threshold(3.0, 1.0) is 2.0.
    """
    raise NotImplementedError


def plot_threshold_rules(zs, t):
    """Draw two curves over the increasing array zs, with labelled axes and a legend.

    The lasso's curve is the soft threshold of each z at t. Ridge's is z / (1 + t), which minimizes
    (z - u)**2 / 2 + t * u**2 / 2. With t = 1 they pass through (3, 2) and (3, 1.5).
    """
    raise NotImplementedError


# %% hints soft_threshold
# 1. For u > 0 the derivative is u - z + t. For which z is its root really positive?
# 2. Do the same for u < 0. That leaves a band of z in which neither root is on its own side.
# 3. Move z towards zero by t, but never past zero.

# %% hints plot_threshold_rules
# 1. Compute the soft threshold for each z in turn, and call plt.plot once for each curve.
# 2. Give each curve a label=, then call plt.xlabel, plt.ylabel and plt.legend.

# %% [markdown]
# Now let $x_1, \dots, x_n$ be Normal with unknown mean $\mu$ and variance $\sigma^2$, and give
# $\mu$ the Laplace prior. Up to a constant, the negative log posterior is
#
# $$\frac{1}{2 \sigma^2} \sum_i (x_i - \mu)^2 + \frac{|\mu|}{b}.$$
#
# Use $\sum_i (x_i - \mu)^2 = \sum_i (x_i - \bar x)^2 + n (\bar x - \mu)^2$ to bring it into the
# form of the small problem.


# %%
def laplace_map_mean(x, sigma2, b):
    """The MAP of the mean, from the 1-D array x, the noise variance and the prior's scale.

    laplace_map_mean(np.array([2.0, 3.0, 7.0]), 6.0, 4.0) is 3.5.
    """
    raise NotImplementedError


laplace_dead_zone = ...  # the largest sample mean whose MAP is zero, in n, sigma2 and b

# %% hints laplace_map_mean
# 1. Drop the term without mu. Multiplying what is left by a positive constant moves no minimum.
# 2. Choose the constant that leaves 1/2 in front of the square, and read off z and t.

# %% hints laplace_dead_zone
# 1. The soft threshold is zero as long as z is no further from zero than t. What is t here?

# %% [markdown]
# ## Many coefficients
#
# Books and libraries scale the lasso's objective in different ways, and the meaning of $\lambda$
# changes with it. In this exercise it is always
#
# $$L(\beta) = \frac{1}{2} \sum_i (y_i - (X \beta)_i)^2 + \lambda \sum_j |\beta_j|.$$
#
# For one value of $\lambda$, this is a multiple of the negative log posterior (plus a constant),
# and then its minimizer is the MAP.


# %%
def lasso_objective(X, y, beta, lam):
    """L(beta), for X of shape (n, p), y of shape (n,) and beta of shape (p,).

    With X = [[1, 0], [1, 2]] and y = [3, 1], beta = [1, -1] and lam = 0.5 give 5.0.
    """
    raise NotImplementedError


bakery_penalty = ...  # the lambda at which the lasso is the bakery's MAP

# %% hints lasso_objective
# 1. The residuals are y - X @ beta.
# 2. Only the sum of squares is halved, and nothing is divided by n.

# %% hints bakery_penalty
# 1. Write the negative log posterior, and scale it until the sum of squares has 1/2 in front.

# %% [markdown]
# No formula minimizes $L$ in all coefficients at once, but there is one for a single coefficient.
# Hold the others fixed, and let $r$ be what they leave unexplained:
# $r = y - \sum_{k \ne j} X_k \beta_k$, where $X_k$ is column $k$. As a function of $\beta_j$ alone,
#
# $$L = \frac{1}{2} (X_j \cdot X_j) \beta_j^2 - (X_j \cdot r) \beta_j + \lambda |\beta_j| + c,$$
#
# with $c$ constant. Complete the square, and it is the small problem again.


# %%
def lasso_coordinate(X, y, beta, j, lam):
    """The best value of coefficient j (counted from 0) while the others stay as in beta.

    Return that one number, and leave beta unchanged. No column of X is all zeros.
    For the arrays X = [[1, 0], [1, 2]], y = [3, 1] and beta = [1, -1], with j = 0 and lam = 0.5,
    it is 2.75.
    """
    raise NotImplementedError


# %% hints lasso_coordinate
# 1. To get r, take the ordinary residuals and add back what coefficient j contributed.
# 2. Divide L by the squared length of column j. That changes both z and t of the small problem.

# %% [markdown]
# *Coordinate descent* starts from all zeros and sweeps through the coefficients, replacing each by
# its best value before it goes on to the next. No update can raise $L$, and since $L$ is convex
# and its corners lie along the axes, the sweeps lead to the minimum. Repeat them until no
# coefficient moves by more than about $10^{-6}$. For the problems here, 100 sweeps are enough.
# A general optimizer such as `scipy.optimize.minimize` won't do: it can stall at a corner.


# %%
def lasso_fit(X, y, lam):
    """Coefficients of shape (p,) that minimize L, for lam > 0.

    The minimizer need not be unique, so any beta is right whose L is within 0.01% of the least.
    For the arrays X = [[1, 0], [1, 2]] and y = [3, 1], lam = 0.5 gives about [2.25, -0.5].
    """
    raise NotImplementedError


bakery_effects = ...  # the MAP of the bakery's three coefficients
bakery_silencing_penalty = ...  # the least lambda at which all three are zero
lasso_zero_meaning = ...  # a coefficient's MAP is exactly zero: what does the posterior say?

# %% hints lasso_fit
# 1. Use two loops: the outer over sweeps, the inner over the coefficients.
# 2. Start from np.zeros(p), and store each new value at once, so that the next update sees it.
# 3. One sweep is not enough when columns are correlated. Compare beta with a copy from before it.

# %% hints bakery_effects
# 1. Fit recipes and rises with the penalty that you worked out.

# %% hints bakery_silencing_penalty
# 1. Suppose beta is all zeros, so that r is y. For which lambda does coefficient j stay at zero?
# 2. That must hold for every column.

# %% hints lasso_zero_meaning
# 1. The posterior is a density. How much probability does a density give to a single point?
