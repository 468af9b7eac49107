"""A class whose files look as students leave them: trial runs, plots, prints and a few runaways."""

from random import Random

from cohort import IMPORTS, RIGHT, WRONG, Work

WRONG_SHARE, RUNAWAY_SHARE = 0.2, 0.02
# What a student tries after writing each function. {n} is how many times.
TRIALS = {
    "bayes": [
        "print(bayes([0.2] * 5, [0.1, 0.3, 0.5, 0.7, 0.9]))",
        """belief = np.ones(5) / 5
history = []
for flip in np.random.rand({n} * 20) < 0.7:
    chances = np.linspace(0.1, 0.9, 5)
    belief = bayes(belief, chances if flip else 1 - chances) + 1e-12
    history.append(belief)
plt.plot(history[:200])
plt.title("beliefs")
plt.show()""",
    ],
    "grid": [
        """theta = np.linspace(0.01, 0.99, 50)
fig, axes = plt.subplots(1, 3, figsize=(12, 3))
for ax, n in zip(axes, [10, 100, 1000]):
    ax.plot(theta, np.exp(grid(n // 3, n, 2, 2)), label=f"n = {{n}}")
    ax.legend()
plt.tight_layout()
plt.show()""",
        """modes = []
for _ in range({n}):
    k = np.random.binomial(200, 0.3)
    modes.append(np.argmax(grid(k, 200, 1, 1)))
print("mean mode", np.mean(modes))
plt.hist(modes, bins=20)
plt.show()""",
    ],
    "shrink": [
        """import pandas as pd
table = pd.DataFrame([(a, n, shrink(a, a, n)) for a in (1, 2, 10) for n in range(1, 200)],
                     columns=["a", "n", "weight"])
print(table.groupby("a").weight.describe())
table.pivot(index="n", columns="a", values="weight").plot()""",
        "for n in range(1, {n}):\n    print(n, round(shrink(2, 3, n), 4))",
    ],
    "ridge": [
        """rng = np.random.default_rng(0)
errors = {{}}
for tau in [0.1, 0.3, 1, 3, 10]:
    errors[tau] = 0
    for _ in range({n} * 3):
        X = rng.normal(size=(10, 3))
        y = X @ [1, -2, 0.5] + rng.normal(size=10)
        errors[tau] += np.sum((ridge(X, y, 1, tau) - [1, -2, 0.5]) ** 2)
print(errors)""",
    ],
    "pvals": [
        """# check by simulation
import random
hits = 0
for trial in range({n} * 200):
    hits += sum(random.random() < 0.5 for _ in range(12)) >= 9
print(hits / ({n} * 200), pvals(9, 12, 0.5))""",
        """ps = [pvals(stats.binom.rvs(20, 0.5), 21, 0.5)[0] for _ in range({n})]
plt.figure()
plt.hist(ps)
plt.xlabel("p-value")""",
    ],
}
# The judge can prove the first endless. The second uses up its memory, and the third its time.
RUNAWAYS = (
    "seen, total = 0, 0\n    while seen < n:\n        total += a / (a + b)\n    return total",
    "draws = []\n    while True:\n        draws.append(np.ones(10**6))",
    "weight = 0.5\n    while abs(weight - a) >= 0:\n        weight = (weight + a) / 2",
)


def realistic_cohort(size: int, runaways: bool = True) -> dict[str, Work]:
    """The same students with or without `runaways`, which a peer would never get past."""
    works = {}
    for number in range(size):
        rng, cells, wrong = Random(number), [f"{IMPORTS}AUTHOR = {number}\n"], []
        for name, trials in TRIALS.items():
            if rng.random() < WRONG_SHARE:
                wrong.append(name)
            cells.append((WRONG if name in wrong else RIGHT)[name])
            kept = [trial for trial in trials if rng.random() < 0.7]
            cells += [trial.format(n=rng.choice([500, 1000, 2000])) + "\n" for trial in kept]
        every = round(1 / RUNAWAY_SHARE)
        if runaways and number % every == every // 2:
            body = RUNAWAYS[number // every % len(RUNAWAYS)]
            cells.append(f"def shrink(a, b, n):\n    {body}\n")
            wrong.append("shrink")
        works[f"s{number:05}"] = Work(cells, wrong)
    return works
