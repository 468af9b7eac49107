# %% [markdown]
# # Beliefs as objects


# %%
class Belief:
    """Belief(a, b) is a Beta. `observe(flips)` updates it, and `mean()` gives its mean."""

    def __init__(self, a, b):
        raise NotImplementedError


def tempered(density, power):
    """A function that gives density(x) ** power. Raise ValueError if power is negative."""
    raise NotImplementedError


def normalise(weights):
    """Scale the list in place, so that it sums to 1."""
    raise NotImplementedError


q1 = ...  # the mean of Belief(1, 3)
