from bayeslab import assert_close, function


def uniform(rng, low, high, *shape):
    return rng.uniform(low, high, shape).round(3).tolist()


def bayes_case(rng):
    return {"prior": rng.dirichlet([1] * 5).tolist(), "likelihood": uniform(rng, 0.05, 0.95, 5)}


def grid_case(rng):
    a, b = uniform(rng, 0.5, 5, 2)
    return {"k": rng.integers(100), "n": rng.integers(100, 2000), "a": a, "b": b}


def shrink_case(rng):
    a, b = uniform(rng, 0.5, 9, 2)
    return {"a": a, "b": b, "n": rng.integers(1, 200)}


def ridge_case(rng):
    sigma, tau = uniform(rng, 0.5, 2, 2)
    data = {"X": uniform(rng, -2, 2, 10, 3), "y": uniform(rng, -3, 3, 10)}
    return data | {"sigma": sigma, "tau": tau}


def pvals_case(rng):
    return {"k": rng.integers(8, 16), "n": rng.integers(17, 25), "p": uniform(rng, 0.3, 0.6)}


def close(got, want):
    assert_close(got, want, rel=1e-6, abs=0)


test_bayes = function(bayes_case, points=20, count=20)(close)
test_grid = function(grid_case, points=20, count=20)(close)
test_shrink = function(shrink_case, points=20, count=20)(close)
test_ridge = function(ridge_case, points=20, count=20)(close)
test_pvals = function(pvals_case, points=20, count=20)(close)
