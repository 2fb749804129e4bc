"""Filters: the Gaussian filter in any dimension, and edge-aware up-sampling on top of it."""

from salient_lib.filters.gaussian import Backend, gaussian_filter
from salient_lib.filters.upsampling import upsample

__all__ = ["Backend", "gaussian_filter", "upsample"]
