# %% about
requires = ["pandas"]
seconds = 20
memory_mb = 700

# %% [markdown]
# # Penguins
#
# `penguins.csv` has {{ birds }} invented birds of your own. `islands.csv` is everyone's.

# %%
import pandas as pd
from units import GRAMS_PER_KILOGRAM

# %% numbers
birds = 30

# %%
penguins = pd.read_csv("penguins.csv")


def summary(table):
    """The mean and the largest mass in kilograms, as columns mean and max, for each island."""
    raise NotImplementedError


def heavy_share(counts):
    """The frozen Beta posterior of the share of heavy birds, from a flat prior."""
    raise NotImplementedError


def centre(masses):
    """Subtract the mean. You may do it in place."""
    raise NotImplementedError


biscoe_mass = ...  # the mean mass on Biscoe, in kilograms

density = ...  # birds for each unit of area, by island

remark = ...  # Which island would you study?
