"""pytest-benchmark measures times, and its rates are their inverses."""


def rate_spread(stddev_s: float | None, rate: float | None) -> float | None:
    """A spread of times as a spread of their rate: the same fraction of the value."""
    return None if stddev_s is None or rate is None else stddev_s * rate * rate
