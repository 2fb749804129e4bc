import numpy as np
import pytest
from hypothesis import given
from sklearn.metrics import fbeta_score, precision_score, recall_score
from strategies import seeds

from salient_lib import InputError
from salient_lib.evaluation import f_measure, mae, precision_recall, precision_recall_curve


@given(seeds)
def test_scores_agree_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    levels, mask = rng.integers(0, 240, 50), rng.uniform(size=50) < rng.uniform(-0.1, 1)
    threshold = rng.integers(0, 256)
    chosen = levels >= threshold
    truth = [score(mask, chosen, zero_division=0) for score in (precision_score, recall_score)]
    assert precision_recall(chosen, mask) == pytest.approx(truth)
    assert np.array(precision_recall_curve(levels / 255, mask))[:, threshold] == pytest.approx(
        truth
    )
    assert f_measure(*truth) == pytest.approx(
        fbeta_score(mask, chosen, beta=0.3**0.5, zero_division=0)
    )


def test_mae_on_paper():
    assert mae(np.array([0.0, 0.5, 0.75, 1]), np.array([0, 0, 1, 0], bool)) == 1.75 / 4


@pytest.mark.parametrize(
    ("saliency", "mask", "fix"),
    [([0.5], [True, False], "same size"), ([0.5], [255], "boolean"), ([128.0], [True], "Rescale")],
)
def test_bad_pairs_name_the_fix(saliency, mask, fix):
    with pytest.raises(InputError, match=fix):
        mae(np.array(saliency), np.array(mask))
