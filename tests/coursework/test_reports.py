"""What the table and the feedback say is true, whatever was corrected or handed in again."""

import json
import zipfile
from pathlib import Path

import pytest

from coursework.masters import MASTERS
from salient_lib.errors import InputError

WRITTEN = {"q5_written_1": 3, "q6_written_1": 4}


def vary(lecturer, *replacements):
    text = (MASTERS / "1-colour.md").read_text("utf-8")
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new, 1)
    (lecturer.course / "masters").mkdir(parents=True, exist_ok=True)
    (lecturer.course / "masters" / "1-colour.md").write_text(text, "utf-8")


def words(element):
    return " ".join(element.text.split())


@pytest.mark.parametrize("keeps_metadata", [True, False])
@pytest.mark.parametrize("command", ["reports", "grades"])
def test_corrected_points_reach_everyone_and_blame_nobody(lecturer, work, command, keeps_metadata):
    files = {"a/w.ipynb": work("a"), "b/w.ipynb": work("b", "q1-hidden-1")}
    for cell in files["a/w.ipynb"].cells:
        cell.metadata = cell.metadata if keeps_metadata else {}
    lecturer.grade("week1", files)
    lecturer.mark("a", **WRITTEN)
    lecturer.mark("b", **WRITTEN, q1_hidden_1=2)
    vary(lecturer, (":points: 2", ":points: 1"), ("This follows", "It follows"))
    lecturer.run(command, *([lecturer.folder / "week1"] if command == "grades" else []))
    for row in lecturer.rows():
        assert (row["total"], row["out of"], row["to mark"], row["notes"]) == ("26", "29", "0", "")
        assert "2 / 1" not in words(lecturer.page(row["student"]))


def test_a_mark_above_a_corrected_maximum_waits(lecturer, work):
    lecturer.grade("week1", {"a/w.ipynb": work("a")})
    lecturer.mark("a", **WRITTEN)
    vary(lecturer, ('"points": 5', '"points": 2'))
    (row,) = lecturer.grade("week1", {})
    assert (row["q5"], row["q6"], row["total"], row["to mark"]) == ("", "4", "", "1")
    assert "3 / 2" not in words(lecturer.page("a"))


def test_a_master_may_gain_a_check_but_not_a_test(lecturer, work):
    before = lecturer.grade("week1", {"a/w.ipynb": work("a")})
    cell = "```{code-cell} ipython3\n:role: %s\n# more\npass\n```\n\n## Question 2"
    vary(lecturer, ("## Question 2", cell % "check"))
    assert lecturer.grade("week1", {}) == before
    vary(lecturer, ("## Question 2", cell % "hidden\n:points: 1"))
    with pytest.raises(InputError, match="gained or lost q1-hidden-4"):
        lecturer.run("reports")


def test_a_resubmission_has_no_total_until_its_marks_are_confirmed(lecturer, work):
    lecturer.grade("week1", {"a/w.ipynb": work("first", "q1-hidden-1")})
    lecturer.mark("a", **WRITTEN, q1_hidden_1=1, q1_answer_1="Nearly.")
    assert lecturer.column("total") == {"a": "26"}
    (row,) = lecturer.grade("week1", {"a/w.ipynb": work("second")})
    assert (row["automatic"], row["total"], row["to mark"]) == ("20", "", "2")
    page = words(lecturer.page("a"))
    assert "not finished" in page and "out of 30" not in page
    assert "earlier version of your work: Nearly." in page
    lecturer.mark("a", **WRITTEN, q1_answer_1="Right.")
    page = words(lecturer.page("a"))
    assert "27 out of 30" in page and "earlier version" not in page


def test_an_overruled_test_is_not_called_wrong_and_comments_follow_the_question(lecturer, work):
    lecturer.grade("week1", {"a/w.ipynb": work("a", "q3-hidden-2", "q4-hidden-2")})
    lecturer.mark("a", q3_hidden_2=3, q4_hidden_2=1, q3_answer_1="Accepted.")
    page = words(lecturer.page("a"))
    assert "Points set by the marker. 3 / 3 Accepted. Question 4" in page
    assert "Points set by the marker. The test said: wrong answer. 1 / 3" in page
    assert page.count("wrong answer") == 1


def test_comments_are_rendered_and_students_text_is_not(lecturer, work):
    name = "<i>**a**$x$"
    lecturer.grade("w.zip", {f"{name}/w.ipynb": work("a"), "b/w.ipynb": work("b")})
    comment = r"**Good**: $\frac{a}{b} < 1$, <i>x</i>, $\text{<i>y</i>}$, $x^$, $5 and $6"
    lecturer.mark(name, q1_answer_1=comment + " ![a](b.png) [c](javascript:d)")
    page = lecturer.page(name)
    assert page.select_one(".comment strong").text == "Good" and page.select("math mfrac")
    assert not page.select("i, img, script, [href^=javascript]")
    assert all(text in page.text for text in (name, "<i>x</i>", "<i>y</i>", "x^", "$5 and $6"))


def test_the_page_has_the_title_and_the_rosters_spelling(lecturer, work):
    lecturer.grade("w", {"aeleve_101_5001_w.ipynb": work("a")}, roster="Name\nÉlève A")
    page = lecturer.page("aeleve")
    assert page.h1.text == "Feedback on Assignment 1: Colour and superpixels"
    assert "For Élève A." in page.text


def test_the_page_fits_a_phone(lecturer, work, browser):
    name = "a" * 90
    lecturer.grade("w", {f"{name}/w.ipynb": work("a")})
    lecturer.mark(name, q1_answer_1=f"{'b' * 200}\n```\n{'c' * 200}\n```\n$${'x+' * 90}x$$")
    with browser.new_page(viewport={"width": 320, "height": 600}) as tab:
        tab.set_content(str(lecturer.page(name)))
        page = tab.locator("html")
        assert page.evaluate("page => page.scrollWidth === page.clientWidth")


def test_only_a_stopped_test_makes_the_status_timed_out(lecturer, solved):
    slow_test = solved("1-colour", extra="# fails q1-hidden-1: ran out of time")
    lecturer.grade("w", {"a/w.ipynb": solved("1-colour"), "b/w.ipynb": slow_test})
    assert lecturer.column("status") == {"a": "graded", "b": "timed out"}


@pytest.fixture
def first_release(lecturer):
    """What version 0.1.0 made of two batches, with a varied master, marks and comments."""
    with zipfile.ZipFile(Path(__file__).with_name("course-0.1.0.zip")) as archive:
        archive.extractall(lecturer.folder)
    return lecturer


@pytest.mark.parametrize(("name", "batch"), [("1-colour", "week1.zip"), ("2-filters", "week2.zip")])
def test_a_course_folder_of_the_first_release_opens_whole(first_release, monkeypatch, name, batch):
    lecturer = first_release
    lecturer.name = name
    before = lecturer.rows()
    assert before[0]["total"] == "27"
    lecturer.run("reports")
    assert lecturer.rows() == before
    # From here on the notebooks do run, against the stored seed and the varied master.
    monkeypatch.undo()
    lecturer.run("grades", lecturer.folder / batch)
    assert lecturer.rows() == before
    assert (lecturer.course / "seed.json").read_text() == "7"
    page = words(lecturer.page("Élève A"))
    assert "A remark on q1-answer-1." in page and "A remark on q5-written-1." in page
    assert "earlier version" not in page


def test_the_masters_keep_the_parts_that_existing_gradebooks_hold(first_release, assignments):
    parts = json.loads((first_release.folder / "parts.json").read_bytes())
    assert {name: [part.key for part in each.parts] for name, each in assignments.items()} == parts


def test_old_records_gain_true_statuses_and_notes(first_release):
    path = first_release.course / "records" / "1-colour.json"
    records = json.loads(path.read_bytes())
    stopped, full = records["students"].values()
    stopped["reasons"], full["status"] = {"q1-hidden-2": "ran out of memory"}, "timed out"
    full["student"]["name"] = "Élève A".encode().decode("cp437")
    path.write_text(json.dumps(records))
    first_release.run("reports")
    assert first_release.column("status")["Élève A"] == "graded"
    assert "ran out of memory" in first_release.column("notes")["Student B"]
