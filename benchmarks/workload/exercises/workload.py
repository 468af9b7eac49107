# %% [markdown]
# # Benchmark workload
#
# Five small functions, each judged on 20 cases.

# %%


# %%
def bayes(prior, likelihood):
    """The posterior over five hypotheses."""
    raise NotImplementedError


def grid(k, n, a, b):
    """The normalized log posterior of a Beta-Binomial model at 50 points from 0.01 to 0.99."""
    raise NotImplementedError


def shrink(a, b, n):
    """The prior's weight in the posterior mean."""
    raise NotImplementedError


def ridge(X, y, sigma, tau):
    """The MAP of three coefficients."""
    raise NotImplementedError


def pvals(k, n, p):
    """An upper binomial tail and an upper negative binomial tail."""
    raise NotImplementedError
