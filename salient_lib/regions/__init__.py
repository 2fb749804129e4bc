"""Regions: superpixels, and the elements that summarise them."""

from salient_lib.regions.elements import Elements
from salient_lib.regions.superpixels import Superpixels, geodesic_superpixels, slic_superpixels

__all__ = ["Elements", "Superpixels", "geodesic_superpixels", "slic_superpixels"]
