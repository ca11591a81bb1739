"""How far apart two colours look, to readers with and without colour blindness."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

# Full vision, and then protanopia, deuteranopia and tritanopia, after Machado, Oliveira and Fernandes (2009).
_VISIONS = np.array(
    [
        np.eye(3),
        [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
        [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.011820, 0.042940, 0.968881]],
        [[1.255528, -0.076749, -0.178779], [-0.078411, 0.930809, 0.147602], [0.004733, 0.691367, 0.303900]],
    ]
)
# The two steps from linear sRGB to Ottosson's Oklab.
_TO_CONES = np.array(
    [[0.412221, 0.536333, 0.051446], [0.211903, 0.680700, 0.107397], [0.088302, 0.281719, 0.629979]]
)
_TO_OKLAB = np.array(
    [[0.210454, 0.793618, -0.004072], [1.977998, -2.428592, 0.450594], [0.025904, 0.782772, -0.808676]]
)


def distance(first: str, second: str) -> float:
    """The least distance in Oklab under any of the four kinds of vision. Black and white are 100 apart."""
    return float(np.linalg.norm(_as_seen(first) - _as_seen(second), axis=1).min())


def lightness(colour: str) -> float:
    """From 0 to 100: what is left of it in grey print."""
    return float(_as_seen(colour)[0, 0])


@cache
def _as_seen(colour: str) -> NDArray[np.float64]:
    coded = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(coded <= 0.04045, coded / 12.92, ((coded + 0.055) / 1.055) ** 2.4)
    return 100 * np.cbrt((_VISIONS @ linear).clip(0, 1) @ _TO_CONES.T) @ _TO_OKLAB.T
