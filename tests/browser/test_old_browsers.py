import shutil

import pytest
from playwright.sync_api import expect

from flagpca.site.files import PAGE_DIRECTORY


@pytest.mark.parametrize(
    ("path", "init_script"),
    [
        ("course/pca/", "CSS.supports = () => false"),
        ("course/pca/?embed=map", "delete window.OffscreenCanvas"),
        ("plain/", "delete window.WebAssembly"),
    ],
)
def test_an_old_browser_is_told_so(reader, web_root, host, path, init_script):
    shutil.copytree(PAGE_DIRECTORY / "static", web_root / "plain/static", dirs_exist_ok=True)
    shutil.copy(PAGE_DIRECTORY / "index.html", web_root / "plain")
    reader.context.add_init_script(init_script)
    reader.base_url = f"{host}/{path}"
    reader.open(state="failed").page.wait_for_load_state("networkidle")
    expect(reader.alert).to_be_visible()
    expect(reader.alert).to_contain_text("Safari or iOS 16.4")
    expect(reader.page.locator("html")).to_have_attribute("data-state", "failed")
    expect(reader.page.locator(".alert").get_by_role("button", name="Try again")).to_have_count(0)
    reader.page.locator(".alert [data-dismiss]").click()
    expect(reader.alert).to_be_hidden()
    assert set(reader.errors) <= {"Python did not start"}
    reader.errors.clear()
