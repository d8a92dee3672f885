import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support import oracle

SPATIAL_FIGURES = ("cloud", "directions", "rotated", "low-rank")


def simulate_cloud(seed=2, points=200, first_variance=3):
    return np.random.default_rng(seed).multivariate_normal(
        [0] * 3, [[first_variance, 2, 0], [2, 3, 1], [0, 1, 1]], points
    )


def submit_text(control, text):
    control.fill(text)
    control.press("Enter")


def test_the_data_controls_reach_the_result_and_the_link(reader):
    figure = reader.open().locate_figure("cloud")
    oracle.assert_result(reader.get_results("cloud"), simulate_cloud())
    submit_text(figure.get_by_label("Seed"), "7")
    submit_text(figure.get_by_label("Points", exact=True), "20000")
    submit_text(figure.get_by_label("Row 1, column 1"), "4")
    figure.get_by_label("Standardise").check()
    reader.expect_description("cloud", re.compile("20,000 × 3"))
    assert len(reader.capture_canvas("cloud")) > 20_000
    expect(reader.page).to_have_url(re.compile("standardise=1"))
    reader.page.reload()
    oracle.assert_result(reader.get_results("cloud"), simulate_cloud(7, 20_000, 4), standardize=True)

    submit_text(reader.locate_figure("cloud").get_by_label("Row 3, column 1"), "9")
    expect(reader.alert).to_contain_text("not positive semi-definite")
    expect(figure.get_by_label("Row 3, column 1")).to_have_value("9")
    submit_text(figure.get_by_label("Points", exact=True), "9")
    expect(reader.alert).to_contain_text("10 to 20,000")
    figure.get_by_role("button", name="Reset data").click()
    oracle.assert_result(reader.get_results("cloud"), simulate_cloud())


def test_every_view_turns_and_resets(reader):
    reader.open()
    for name in SPATIAL_FIGURES:
        first = reader.capture_canvas(name)
        reader.drag(name, (0.1, 0.1), (0.3, 0.2))
        dragged = reader.capture_canvas(name)
        reader.locate_canvas(name).press("ArrowLeft")
        assert len({first, dragged, reader.capture_canvas(name)}) == 3
        reader.locate_figure(name).get_by_role("button", name="Reset view").click()
        assert reader.capture_canvas(name) == first


def test_each_figures_own_controls(reader):
    reader.open()
    reader.locate_figure("directions").get_by_label("Bearing").fill("49")
    reader.locate_figure("directions").get_by_label("Tilt").fill("9")
    reader.locate_figure("directions").get_by_label("Show the answer").check()
    reader.expect_description("directions", re.compile(r"three principal directions.*(99\.\d|100\.0)% of the best"))
    reader.locate_figure("rotated").get_by_label("Turn", exact=True).fill("40")
    for label in ("Flip PC1", "Flip PC2", "Flip PC3", "Apply the reflection"):
        reader.locate_figure("rotated").get_by_label(label).check()
    reader.expect_description("rotated", re.compile("40%.*mirrored"))
    reader.locate_figure("low-rank").get_by_role("combobox").select_option("1")
    reader.expect_description("low-rank", re.compile(r"line.*376\.327.*376\.327"))
    reader.locate_figure("reduced").get_by_role("combobox").select_option("1")
    reader.expect_description("reduced", re.compile("200 × 1"))
    reader.locate_figure("variances").get_by_label("Standardise").check()
    reader.expect_description("variances", re.compile("33.3%.*variance of 3.*variance of 3"))


def test_dragging_points_and_the_axis(reader):
    reader.open("?cloud-view=0,90&directions-view=0,90&bearing=0&tilt=0")
    reader.drag("directions", (0.5, (235 + 0.7 * 310) / 522), (0.8, 235 / 522))
    expect(reader.locate_figure("directions").get_by_label("Bearing")).to_have_value("90")
    reader.locate_figure("cloud").get_by_label("Drag any point").check()
    reader.drag("cloud", (0.5, 0.47), (0.9, 0.47))
    expect(reader.page).to_have_url(re.compile("moved="))
    reader.capture_canvas("cloud")
    result = reader.get_results("cloud")

    def read_points_from_url():
        index, *offset = map(float, re.search("moved=([^&]+)", reader.page.url)[1].split(","))
        points = simulate_cloud()
        points[int(index)] += offset
        return points

    # The URL is updated after a debounce, so it may still hold an earlier step of the drag.
    reader.wait_until(lambda: np.allclose(oracle.fit_reference_pca(read_points_from_url())[1], result["scores"]))
    oracle.assert_result(result, read_points_from_url())


def test_a_horizontal_swipe_rotates_and_a_vertical_one_scrolls(new_reader):
    reader = new_reader(viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True).open()
    devtools = reader.context.new_cdp_session(reader.page)

    def send_swipe(step_x, step_y):
        x, y = reader.get_point("cloud", 0.2, 0.8)
        for step in range(9):
            touch_points = [{"x": x + step_x * step, "y": y + step_y * step}]
            devtools.send(
                "Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": touch_points}
            )
        devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    first = reader.capture_canvas("cloud")
    send_swipe(12, 0)
    rotated = reader.capture_canvas("cloud")
    top = reader.page.evaluate("scrollY")
    send_swipe(0, -20)
    reader.page.wait_for_function("top => scrollY > top + 80", arg=top)
    assert first != rotated == reader.capture_canvas("cloud")


def test_scipy_is_loaded_only_to_repeat_the_checks(reader):
    reader.open().capture_canvas("variances")
    assert not any("scipy" in request.url for request in reader.requests)
    reader.page.get_by_role("button", name="Repeat with SciPy").click()
    expect(reader.page.get_by_role("progressbar")).to_be_visible()
    expect(reader.locate_slot("scipy-checks")).to_contain_text("SciPy 1.18", timeout=90_000)
    for slot in ("checks", "scipy-checks"):
        residuals = reader.locate_slot(slot).locator("td:last-child").all_text_contents()
        assert [float(text.replace("−", "-")) for text in residuals] == pytest.approx([0] * 9, abs=1e-10)
