"""Slow, plain versions of the equations, which share no code with the library."""

import numpy as np
from scipy.spatial.distance import cdist


def gaussian_weights(at, features, normalize=True):
    weights = np.exp(-cdist(at, features, "sqeuclidean") / 2)
    return weights / weights.sum(axis=1, keepdims=True) if normalize else weights


def naive_uniqueness(elements, sigma, normalize=True):
    weights = gaussian_weights(elements.position / sigma, elements.position / sigma, normalize)
    return (cdist(elements.lab, elements.lab, "sqeuclidean") * weights).sum(axis=1)


def naive_distribution(elements, sigma):
    weights = gaussian_weights(elements.lab / sigma, elements.lab / sigma)
    centres = weights @ elements.position
    return (cdist(centres, elements.position, "sqeuclidean") * weights).sum(axis=1)


def relative_rms(found, truth):
    return np.linalg.norm(found - truth) / np.linalg.norm(truth)
