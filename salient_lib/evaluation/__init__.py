"""Evaluation: scores for a map against its mask, and over a data set."""

from salient_lib.evaluation.datasets import Dataset, load_dataset, load_maps
from salient_lib.evaluation.image_scores import PROTOCOLS, ImageScores, score_map
from salient_lib.evaluation.metrics import f_measure, mae, precision_recall, precision_recall_curve
from salient_lib.evaluation.runner import evaluate
from salient_lib.evaluation.scores import METRICS, Scores, interval

__all__ = [
    "METRICS",
    "PROTOCOLS",
    "Dataset",
    "ImageScores",
    "Scores",
    "evaluate",
    "f_measure",
    "interval",
    "load_dataset",
    "load_maps",
    "mae",
    "precision_recall",
    "precision_recall_curve",
    "score_map",
]
