"""Student's t. SciPy's takes as long to import as fifty photos take to recognise."""

import numpy as np

from facerec._support.arrays import Array

_STEPS = 20_000


def t_quantile(freedom: int, share: float | Array) -> Array:
    """The t below which that share lies. With  t = √ν tan θ,  θ has the density  cos^(ν-1) θ."""
    edges = np.linspace(-np.pi / 2, np.pi / 2, _STEPS + 1)
    below = np.r_[0, np.cumsum(np.cos((edges[1:] + edges[:-1]) / 2) ** (freedom - 1))]
    return np.sqrt(freedom) * np.tan(np.interp(share, below / below[-1], edges))
