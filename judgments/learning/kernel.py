"""How alike two texts are, for the purpose of learning."""

import numpy as np

from judgments.embeddings import Floats, unit

STEEPNESS = 2


def place(embeddings: Floats, centre: Floats) -> Floats:
    """Unit points. Taking away the centre leaves what sets a text apart from the desk's others."""
    views = unit(embeddings - centre)
    points: Floats = views.reshape(len(views), -1) / np.float32(len(centre) ** 0.5)
    return points


def likeness(cosines: Floats) -> Floats:
    """Works in place, since the array can be large."""
    cosines -= 1
    cosines *= STEEPNESS
    return np.exp(cosines, out=cosines)
