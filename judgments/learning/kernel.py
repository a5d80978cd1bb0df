"""How alike two texts are, for the purpose of learning."""

import numpy as np

from judgments.embeddings import Floats, unit

STEEPNESS = 1.5


def centred(embeddings: Floats, centre: Floats) -> Floats:
    """Taking away the centre leaves what sets a text apart from the desk's others."""
    return unit(embeddings - centre)


def as_points(views: Floats, emphasis: Floats) -> Floats:
    """The product of two points is the mean of their views' cosines, weighted by `emphasis`."""
    points: Floats = (views * np.sqrt(emphasis)[:, None]).reshape(len(views), -1)
    return points


def likeness(cosines: Floats) -> Floats:
    """Works in place, since the array can be large."""
    cosines -= 1
    cosines *= STEEPNESS
    return np.exp(cosines, out=cosines)
