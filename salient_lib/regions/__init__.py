"""Regions: superpixels, and the elements that summarise them."""

from salient_lib.regions.elements import Elements
from salient_lib.regions.graph import edge_weights, regularize
from salient_lib.regions.merging import merged_superpixels
from salient_lib.regions.superpixels import Superpixels, geodesic_superpixels, slic_superpixels

__all__ = [
    "Elements",
    "Superpixels",
    "edge_weights",
    "geodesic_superpixels",
    "merged_superpixels",
    "regularize",
    "slic_superpixels",
]
