import pytest

from salient_lib.teaching import results
from tools.results import DATASETS, measure
from tools.runs import RUNS


def test_stored_scores_come_from_todays_parameters():
    stored = results("scores")["runs"]
    assert list(stored) == list(RUNS)
    for name, run in RUNS.items():
        assert run.describe().items() <= stored[name].items(), (
            f"Run `make results`: {name} is stale"
        )


def test_stored_scores_of_the_default_are_current(benchmark_set):
    fresh = measure(RUNS["sf"], [benchmark_set(name) for name in DATASETS])
    for name in DATASETS:
        assert fresh[name]["all"] == pytest.approx(
            results("scores")["runs"]["sf"][name]["all"], abs=5e-4
        )
