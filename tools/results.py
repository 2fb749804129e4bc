"""Score runs on ASD and ECSSD, and write book/results/scores.json: `make results`.

Arguments are patterns such as "sf k=*". Runs that match none keep their stored scores.
"""

import json
import sys
from fnmatch import fnmatchcase
from typing import Any

from joblib import parallel_config

from salient_lib.errors import InputError
from salient_lib.evaluation import Dataset, Scores, evaluate, f_measure, load_dataset
from salient_lib.evaluation.datasets import HALVES
from salient_lib.teaching.stored import FOLDER
from tools.machine import describe_machine
from tools.runs import RUNS, Run

DATASETS = ("ASD", "ECSSD")
PROTOCOL = (
    "Maps are stretched to 0..255. Max F, with beta squared 0.3, is taken over 256 thresholds "
    "from precision and recall averaged over images."
)


def summarise(scores: Scores, binary: bool) -> dict[str, float]:
    figures = {"mae": scores.mae, "max_f": scores.max_f}
    if binary:
        precision, recall = scores.precision[:, -1], scores.recall[:, -1]
        figures = {
            "mae": scores.mae,
            "precision": precision.mean(),
            "recall": recall.mean(),
            "mean_f": f_measure(precision, recall).mean(),
        }
    return {name: round(float(value), 4) for name, value in figures.items()}


def measure(run: Run, datasets: list[Dataset]) -> dict[str, Any]:
    record = run.describe()
    for dataset in datasets:
        scores = evaluate(run, dataset)
        record[dataset.name] = {
            half: summarise(scores.subset(images), bool(run.mask))
            for half, images in HALVES.items()
        }
    return record


def main(patterns: list[str]) -> None:
    datasets = [load_dataset(name) for name in DATASETS]
    path = FOLDER / "scores.json"
    stored = json.loads(path.read_text("utf-8"))["runs"] if path.exists() else {}
    lines = []
    for name, run in RUNS.items():
        if name not in stored or any(fnmatchcase(name, pattern) for pattern in patterns):
            stored[name] = measure(run, datasets)
            print(name, *(f"{data} {stored[name][data]['all']}" for data in DATASETS), flush=True)
        lines.append(f"{json.dumps(name)}: {json.dumps(stored[name])}")
    # One run to a line keeps the diffs readable.
    head = json.dumps({"protocol": PROTOCOL, "machine": describe_machine()})[:-1]
    path.write_text(head + ', "runs": {\n' + ",\n".join(lines) + "\n}}\n", "utf-8")


if __name__ == "__main__":
    try:
        with parallel_config("loky", inner_max_num_threads=1):
            main(sys.argv[1:] or ["*"])
    except InputError as error:
        sys.exit(str(error))
