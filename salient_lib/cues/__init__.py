"""Cues: ways to score an element against the rest of the image."""

from salient_lib.cues.contrast import peak_contrast, uniqueness
from salient_lib.cues.likeness import distinctness, objectness
from salient_lib.cues.location import location_prior, object_centre
from salient_lib.cues.variance import compactness, distribution

__all__ = [
    "compactness",
    "distinctness",
    "distribution",
    "location_prior",
    "object_centre",
    "objectness",
    "peak_contrast",
    "uniqueness",
]
