"""Evaluation: scores for a map against its mask, and over a data set."""

from salient_lib.evaluation.datasets import Dataset, load_dataset
from salient_lib.evaluation.metrics import f_measure, mae, precision_recall, precision_recall_curve
from salient_lib.evaluation.runner import Scores, evaluate

__all__ = [
    "Dataset",
    "Scores",
    "evaluate",
    "f_measure",
    "load_dataset",
    "mae",
    "precision_recall",
    "precision_recall_curve",
]
