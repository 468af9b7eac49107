from orderings import Ordering

test_q1 = Ordering(points=3, title="The order of things")
