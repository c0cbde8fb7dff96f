"""Belief in one rule of a game."""

LIMIT = 6.0  # so that no amount of evidence settles a rule for good
SURE = 3.0  # odds of 20 to 1


class Odds:
    """The log of the odds that a rule holds. A saved verdict is only a strong prior."""

    def __init__(self, prior: float = 0.0, saved: bool | None = None) -> None:
        self.value = prior if saved is None else LIMIT if saved else -LIMIT

    def weigh(self, evidence: float) -> None:
        self.value = max(-LIMIT, min(LIMIT, self.value + evidence))

    @property
    def verdict(self) -> bool | None:
        """None while it is unsure."""
        return self.value > 0 if abs(self.value) >= SURE else None
