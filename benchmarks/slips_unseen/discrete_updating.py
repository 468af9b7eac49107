import numpy as np


def posterior(prior, likelihood):
    joint = prior * likelihood
    total = np.sum(joint)
    return joint / total


def sequential_posteriors(prior, likelihoods):
    rows = [prior]
    current = prior
    for row in likelihoods:
        current = posterior(current, row)
        rows.append(current)
    return np.array(rows)


def batch_posterior(prior, likelihoods):
    combined = np.prod(likelihoods, axis=0)
    joint = prior * combined
    return joint / joint.sum()


def observations_needed(prior, likelihood, index, threshold):
    current = prior
    count = 0
    while current[index] <= threshold:
        current = posterior(current, likelihood)
        count += 1
    return count
