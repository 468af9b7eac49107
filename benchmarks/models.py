"""Grades a class's PyMC models, against a fresh process that samples each one."""

import json
import sys
import tempfile
from pathlib import Path
from random import Random

import click

from cohort import BAYESLAB, new_course, write
from timing import CORES, row, timed

MODEL = """import numpy as np
import pymc as pm

AUTHOR = {number}


def schools_model(y, sigma):
    with pm.Model() as model:
        mu = pm.Normal("mu", 0, {mu_sd})
        tau = pm.{tau_prior}("tau", 5)
        theta = {theta}
        pm.Normal("observed_{number}", theta, sigma, observed=y)
    return model
"""
THETAS = (
    'pm.Normal("theta", mu, tau, shape=len(y))',
    'pm.Deterministic("theta", mu + tau * pm.Normal("z", shape=len(y)))',
)
WRONG = ({"mu_sd": 25}, {"tau_prior": "HalfNormal"})
SAMPLING = """
y, sigma = np.array([[28.0, 8, -3, 7, -1, 1, 18, 12], [15, 10, 16, 11, 9, 11, 10, 18]])
trace = pm.sample(model=schools_model(y, sigma), chains=2, cores=1, progressbar=False)
print("mean", float(trace.posterior["mu"].mean()))
"""


def model_of(number: int) -> tuple[str, bool]:
    rng = Random(number)
    right = {"number": number, "mu_sd": 5, "tau_prior": "HalfCauchy", "theta": THETAS[number % 2]}
    mistake = rng.choice(WRONG) if rng.random() < 0.2 else {}
    return MODEL.format(**right | mistake), not mistake


@click.command()
@click.option("--size", default=200, show_default=True)
def main(size: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        root, models = Path(folder), {f"s{number}": model_of(number) for number in range(size)}
        course = new_course(root, list(models))
        settings = course.folder / "course.toml"
        write(settings, f'{settings.read_text()}\n[assignments.m]\nexercises = ["pymc_models"]\n')
        timed([([BAYESLAB, "-C", course.folder, "handout", "m", "--out", "m.zip"], root)])
        for student, (source, _) in models.items():
            write(root / "in" / student / "pymc_models.py", source)

        scripts = [model_of(number)[0] + SAMPLING for number in range(2 * CORES)]
        commands = [([sys.executable, "-c", script], root) for script in scripts]
        timed(commands[:2])  # so that its compile cache is warm
        fresh = timed(commands)
        if fresh.output.count("mean") != len(commands):
            raise click.ClickException("sampling failed")
        peer = len(commands) / fresh.seconds
        row("A fresh process that samples two chains", f"{peer:.2f} a second")

        timing = timed([([BAYESLAB, "-C", course.folder, "grade", "m", "in", "--json"], root)])
        verdicts = {
            result["student"]: part["status"]
            for result in json.loads(timing.output)["results"]
            for part in result["parts"]
            if part["id"] == "schools_model"
        }
        if verdicts != {s: "passed" if right else "failed" for s, (_, right) in models.items()}:
            raise click.ClickException("bayeslab gave a wrong verdict")
        rate = size / timing.seconds
        row(
            f"bayeslab, {size} models",
            f"{timing.seconds:.0f} s, {rate:.1f} a second, {rate / peer:.0f}× the fresh process,"
            f" {timing.megabytes:.0f} MB",
        )


if __name__ == "__main__":
    main()
