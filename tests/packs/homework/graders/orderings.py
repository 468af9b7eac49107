"""A kind of part: a list in an order, which earns a share for each entry in its place."""

from bayeslab import Expected, Grade, Part


class Ordering(Part):
    form = "ordering"
    written_as = "variable"
    reads_variable = True

    def rule(self):
        return "Give a list. Each entry in its place earns a share."

    def expected(self, materials, options):
        return Expected(materials.reference.solution(self.id))

    def judge(self, attempt):
        got = attempt.outcomes[0].value
        if attempt.expected is None:
            return Grade(0, "Judged at grading.", status="pending")
        if not isinstance(got, list):
            return Grade(0, "Give a list.")
        placed = sum(a == b for a, b in zip(got, attempt.expected.right, strict=False))
        share = placed / len(attempt.expected.right)
        return Grade(share, "" if share == 1 else "Some entries are out of place.")
