"""Drives the lesson in one browser context, with flagcdn mocked."""

from pathlib import Path
from time import monotonic

from playwright.sync_api import expect

expect.set_options(timeout=30_000)
SCROLL_INTO_VIEW = (
    "stage => (stage.closest('.fold')?.setAttribute('open', ''), stage.scrollIntoView({block: 'center'}))"
)


class Reader:
    """A visitor's browser context, which records its `requests` and uncaught `errors`."""

    def __init__(self, browser, base_url, flags, **options):
        self.base_url, self.flags = base_url, flags
        defaults = {"viewport": {"width": 1280, "height": 900}, "service_workers": "block"}
        self.context = browser.new_context(**defaults | options)
        self.context.set_default_timeout(90_000)
        self.requests, self.errors = [], []
        self.context.on("request", lambda request: self.requests.append(request))
        self.context.route("https://flagcdn.com/w160/*", self._serve_flag)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.alert = self.page.locator("[role=alert]")

    def _serve_flag(self, route):
        png = self.flags[Path(route.request.url).stem]
        route.fulfill(body=png, content_type="image/png", headers={"access-control-allow-origin": "*"})

    def open(self, query="", state="ready"):
        """Load the lesson with `query`, assert that it reaches `state`, and return this reader."""
        self.page.goto(self.base_url + query)
        self.page.wait_for_selector("html[data-state=ready], html[data-state=failed]")
        assert self.page.get_attribute("html", "data-state") in (state, "busy"), self.alert.text_content()
        return self

    def wait_until_ready(self):
        self.page.wait_for_selector("html[data-state=ready]")

    def wait_until(self, predicate, timeout_seconds=60):
        """Poll `predicate` until it returns true. For conditions that Playwright's own waits cannot express."""
        deadline = monotonic() + timeout_seconds
        while not predicate():
            assert monotonic() < deadline, f"{predicate.__qualname__} is still false after {timeout_seconds} s"
            self.page.wait_for_timeout(50)

    def close(self):
        """Close the context, and assert that the page raised no uncaught error."""
        self.context.close()
        assert self.errors == []

    def get_results(self, name="flags"):
        return self.page.evaluate("name => flagpca.results(name)", name)

    def locate_figure(self, name):
        """Scroll the figure `name` into view, and return its locator."""
        figure = self.page.locator(f'[data-figure="{name}"]')
        figure.locator(".stage").evaluate(SCROLL_INTO_VIEW)
        return figure

    def locate_canvas(self, name):
        canvas = self.locate_figure(name).locator("canvas")
        canvas.wait_for()
        return canvas

    def capture_canvas(self, name):
        """Return the canvas of the figure `name` as a data URL, after Python has answered all pending requests."""
        canvas = self.locate_canvas(name)
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        self.get_results()
        self.wait_until_ready()
        return canvas.evaluate("canvas => canvas.toDataURL()")

    def expect_description(self, name, pattern):
        expect(self.locate_canvas(name)).to_have_attribute("aria-label", pattern)

    def get_point(self, name, x_fraction, y_fraction):
        """Return the viewport coordinates at `x_fraction` and `y_fraction` of the figure `name`."""
        box = self.locate_canvas(name).bounding_box()
        return box["x"] + x_fraction * box["width"], box["y"] + y_fraction * box["height"]

    def drag(self, name, start, end):
        self.page.mouse.move(*self.get_point(name, *start))
        self.page.mouse.down()
        self.page.mouse.move(*self.get_point(name, *end), steps=5)
        self.page.mouse.up()

    def locate_slot(self, slot):
        return self.page.locator(f'[data-live="{slot}"]').first
