import multiprocessing
from concurrent.futures import ProcessPoolExecutor

student = input("Your name: ")


def add(x, y):
    return x + y


def coin_update(k, n, a, b):
    print(student)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        return pool.starmap(add, [(a, k), (b, n - k)])


def coin_mean(k, n, a, b):
    with ProcessPoolExecutor(max_workers=4) as pool:
        return pool.submit(add, a, k).result() / (a + b + n)


def coin_odds(k, n, a, b):
    with multiprocessing.Pool() as pool:
        return pool.apply_async(add, (a, k)).get(timeout=5) / (b + n - k)


coin_estimate = coin_mean(heads, flips, 2, 2)
