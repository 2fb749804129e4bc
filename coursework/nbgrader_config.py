"""nbgrader's settings. A copy goes into the course folder, where its interface finds them."""

from pathlib import Path

c = get_config()  # type: ignore[name-defined]  # noqa: F821
c.CourseDirectory.root = str(Path(__file__).parent)
c.CourseDirectory.course_id = "default_course"
# Nothing is handed out or collected through nbgrader, but its pages want this folder.
c.Exchange.root = str(Path(__file__).parent)
