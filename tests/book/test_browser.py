"""The built site in Chromium, opened from disk."""

from contextlib import contextmanager

import pytest

# An undefined macro is no error to MathJax, which prints its name in red.
BROKEN_MATHS = """() => [...document.querySelectorAll('article .math')]
    .filter(math => !math.querySelector('mjx-container')
        || math.querySelector('[data-mjx-error], mjx-merror, [style*="color: red"]'))
    .map(math => math.textContent)"""


@contextmanager
def visiting(browser, path):
    """Open a page, and collect script errors, failed requests and requests to the outside."""
    faults = []

    def keep_local(route):
        if route.request.url.startswith("file:"):
            route.continue_()
        else:
            faults.append(f"outside request: {route.request.url}")
            route.abort()

    with browser.new_page() as tab:
        tab.route("**/*", keep_local)
        tab.on("pageerror", lambda error: faults.append(f"script error: {error}"))
        tab.on("requestfailed", lambda request: faults.append(f"failed: {request.url}"))
        tab.goto(path.as_uri())
        tab.evaluate("async () => { await window.MathJax?.startup?.promise; }")
        faults += [f"broken maths: {text}" for text in tab.evaluate(BROKEN_MATHS)]
        yield tab, faults


def test_a_page_renders_and_its_sliders_work(browser, site, page):
    with visiting(browser, site / f"{page}.html") as (tab, faults):
        for slider in tab.locator(".slider").all():
            control, shown = slider.locator("input"), slider.locator("img:visible")
            control.press("Home")
            pictures = [shown.screenshot()]
            for _ in range(int(control.get_attribute("max"))):
                control.press("ArrowRight")
                pictures.append(shown.screenshot())
                assert slider.locator("output").inner_text() == shown.get_attribute("data-value")
            assert len(set(pictures)) == len(pictures) > 1
        assert faults == []


@pytest.mark.parametrize(
    ("planted", "fault"),
    [
        (r'<span class="math">\(\frac{1}\)</span>', "broken maths"),
        (r'<span class="math">\(\nosuchmacro\)</span>', "broken maths"),
        (r'<span class="math">\(x</span>', "broken maths"),
        ("<script>nothing()</script>", "script error"),
        ('<img src="http://localhost/picture.png">', "outside request"),
    ],
)
def test_the_check_notices_planted_faults(browser, site, planted, fault):
    source = (site / "book" / "04-uniqueness.html").read_text("utf-8")
    spoiled = site / "book" / "spoiled.html"
    spoiled.write_text(source.replace("</h1>", "</h1>" + planted), "utf-8")
    with visiting(browser, spoiled) as (_, faults):
        assert any(found.startswith(fault) for found in faults)
