"""Heads add to a, and tails to b."""


class Belief:
    def __init__(self, a, b):
        self.a, self.b = a, b

    def observe(self, flips):
        self.a += sum(flips)
        self.b += len(flips) - sum(flips)

    def mean(self):
        return self.a / (self.a + self.b)


def tempered(density, power):
    if power < 0:
        raise ValueError("the power is negative")
    return lambda x: density(x) ** power


def normalise(weights):
    total = sum(weights)
    weights[:] = [weight / total for weight in weights]


q1 = Belief(1, 3).mean()
