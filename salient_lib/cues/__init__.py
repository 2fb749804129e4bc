"""Cues: ways to score an element against the rest of the image."""

from salient_lib.cues.contrast import peak_contrast, uniqueness
from salient_lib.cues.variance import distribution

__all__ = ["distribution", "peak_contrast", "uniqueness"]
