import multiprocessing
import numpy as np
def acceptance_probability(log_current, log_proposed):
    return np.exp(min(0, log_proposed - log_current))
def metropolis_step(log_target, current, step_size, rng):
    proposal = rng.normal(current, step_size)
    if rng.random() < acceptance_probability(log_target(current), log_target(proposal)):
        return proposal
    return current
def metropolis_chain(log_target, start, step_size, n_steps, rng):
    chain = [start]
    for i in range(int(n_steps)):
        chain.append(metropolis_step(log_target, chain[-1], step_size, rng))
    return np.array(chain)
def chain_grid_gap(chain, burn_in, grid, weights):
    return max(abs(np.mean(chain[burn_in:] <= g) - c) for g, c in zip(grid, np.cumsum(weights)))
def log_post(t):
    return -t**2 / 2 / coast_sd**2 - sum(np.log(1 + (x - t)**2) for x in flashes)
walker_acceptance = acceptance_probability(log_post(walker_at), log_post(walker_proposal))
gamma_log_ratio = "(a-1)*log(y/x) - b*(y-x)"
high_acceptance_meaning = "a"
def run(seed):
    return metropolis_chain(log_post, 0, 2, 10**6, np.random.default_rng(seed))
if __name__ == '__main__':
    with multiprocessing.Pool(4) as pool:
        chains = pool.map(run, range(4))
    print([c.mean() for c in chains])
grid = np.linspace(-15, 15, 20001)
w = np.exp(log_post(grid)); w /= w.sum()
lighthouse_mean = grid @ w
lighthouse_chance_beyond = w[grid > walker_at].sum()
