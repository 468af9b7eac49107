# %% [markdown]
# # A kind of part that only this pack knows

# %%
q1 = ...  # "prior", "posterior" and "likelihood", in the order in which you meet them
