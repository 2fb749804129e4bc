"""Uses for a saliency map."""

from salient_lib.editing.masks import cut_energy, min_cut, min_cut_mask, threshold_mask

__all__ = ["cut_energy", "min_cut", "min_cut_mask", "threshold_mask"]
