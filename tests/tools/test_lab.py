from tools.lab import copy_notebooks


def test_a_readers_edits_are_kept(tmp_path):
    built, lab = tmp_path / "built", tmp_path / "lab"
    built.mkdir()
    (built / "one.ipynb").write_text("book")
    assert copy_notebooks(built, lab) == []
    (lab / "one.ipynb").write_text("edited")
    (built / "two.ipynb").write_text("book")
    assert copy_notebooks(built, lab) == [lab / "one.ipynb"]
    assert [path.read_text() for path in sorted(lab.iterdir())] == ["edited", "book"]
