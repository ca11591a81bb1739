"""Shares and their differences as a paper gives them. Many measures are rare, so `percent` rounds too much."""

from math import floor, log10

# A share of fewer posts is thin.
FEW_POSTS = 30


def _digits(percent: float) -> str:
    """One decimal, or two significant digits where that is more."""
    if percent == 0:
        return "0"
    if 99.95 <= percent < 100:
        return ">99.9"
    return (
        f"{percent:.{max(1, 1 - floor(log10(float(f'{percent:.2g}'))))}f}" if percent >= 5e-5 else "<0.0001"
    )


def share(value: float | None) -> str:
    """`12.3%` or `0.046%`."""
    return "–" if value is None else f"{_digits(100 * value)}%"


def interval(low: float | None, high: float | None) -> str:
    """`1.2–1.9%`. Empty if there is none."""
    if low is None or high is None:
        return ""
    return f"{_digits(100 * low)}–{share(1 if high >= 0.9995 else high)}"


def points(value: float | None, *, signed: bool = True) -> str:
    """A difference of shares in percentage points, as `+1.3` or `−0.25`."""
    if value is None:
        return "–"
    return ("−" if value < 0 else "+" if value > 0 and signed else "") + _digits(100 * abs(value))
