# coding: shift_jis
def coin_mean(k, n, a, b):
    label = '表'
    表, 裏 = a + k, b + n - k
    return 表 / (表 + 裏)
def coin_update(k, n, a, b):
    return a + k, b + n - k
def coin_odds(k, n, a, b):
    return (a + k) / (b + n - k)
coin_estimate = (heads + 2) / (flips + 4)
