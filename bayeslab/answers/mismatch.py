"""How a comparison says that an answer is wrong."""


class Mismatch(AssertionError):
    """The answer is wrong. A `minor` fault, such as a missing label, costs half.

    A minor fault's message is shown for hidden cases too, so it must hold nothing from the case.
    """

    def __init__(self, message: str, *, minor: bool = False) -> None:
        super().__init__(message)
        self.minor = minor
