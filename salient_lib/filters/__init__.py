"""Filters: Gaussian in any dimension, edge-aware up-sampling, guided, and L0 smoothing."""

from salient_lib.filters.gaussian import Backend, gaussian_filter
from salient_lib.filters.guided import enlarge, guided_filter
from salient_lib.filters.l0 import l0_smooth
from salient_lib.filters.upsampling import upsample

__all__ = ["Backend", "enlarge", "gaussian_filter", "guided_filter", "l0_smooth", "upsample"]
