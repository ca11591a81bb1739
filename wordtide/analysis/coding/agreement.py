"""Krippendorff's alpha (2011) for yes and no, with any number of coders and with gaps."""

from collections.abc import Iterable
from math import fsum


def krippendorff_alpha(units: Iterable[tuple[int, int]]) -> float | None:
    """From each unit's yeses and noes. None if no unit has two codes, or all those codes are alike."""
    paired = [(yeses, noes) for yeses, noes in units if yeses + noes > 1]
    all_yeses, all_noes = sum(yeses for yeses, _ in paired), sum(noes for _, noes in paired)
    if not (all_yeses and all_noes):
        return None
    observed = fsum(yeses * noes / (yeses + noes - 1) for yeses, noes in paired)
    return 1 - observed * (all_yeses + all_noes - 1) / (all_yeses * all_noes)
