"""Copy the built book's notebooks into lab/, and open JupyterLab there: `make lab`."""

import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).parents[1]


def copy_notebooks(built: Path, lab: Path) -> list[Path]:
    """Copy the notebooks that `lab` lacks. Return those that it has in another form."""
    lab.mkdir(exist_ok=True)
    kept = []
    for notebook in sorted(built.glob("*.ipynb")):
        copy = lab / notebook.name
        if not copy.exists():
            shutil.copyfile(notebook, copy)
        elif copy.read_bytes() != notebook.read_bytes():
            kept.append(copy)
    return kept


def main() -> None:
    built, lab = ROOT / "_build" / "html" / "notebooks", ROOT / "lab"
    if not built.is_dir():
        sys.exit("The notebooks come from the built book. Run `jupyter-book build .` first.")
    for copy in copy_notebooks(built, lab):
        print(f"Kept your {copy.name}. Delete it to get the book's version.")
    with suppress(KeyboardInterrupt):
        sys.exit(subprocess.call([sys.executable, "-m", "jupyterlab", str(lab), *sys.argv[1:]]))


if __name__ == "__main__":
    main()
