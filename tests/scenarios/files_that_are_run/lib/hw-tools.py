def _plus(x, y):
    return x + y
