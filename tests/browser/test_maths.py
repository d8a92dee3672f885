"""The TeX of statistics notes, as Chromium renders it."""

import pytest
from playwright.sync_api import expect

FORMULAS = {
    "aligned": r"\begin{aligned} a &= b + c \\ x + y &= d \end{aligned}",
    "lines": r"a = b \\ c = d",
    "argmax": r"\hat\theta = \arg\max_{\|v\| = 1} v^\top S v \qquad \operatorname*{arg\,min}_{w} f'(w) + g''(w)",
    "declared": r"\DeclareMathOperator{\tr}{tr} \newcommand{\R}[1]{\mathbb{R}^#1} \tr(S) \qquad x \in \R{p}",
    "bold": r"\boldsymbol{\mu} \boldsymbol{\Sigma} \mathbf{X} \bm{x} \sim \mathcal{N}(\mu, \sigma^2), \mathbb{E}[X]",
    "matrix": r"\begin{pmatrix} 1 & \cdots & \rho \\ \vdots & \ddots & \vdots \\ \rho & \cdots & 1 \end{pmatrix}",
    "cases": r"|x| = \begin{cases} x & \text{if } x \ge 0 \\ -x & \text{otherwise} \end{cases}",
    "sums": r"s = \sqrt{\frac{1}{n-1} \sum_{i=1}^n \left(x_i - \bar{x}\right)^2} \qquad \int_0^\infty \prod_j p_j",
    "accents": r"\bar{X} \tilde{x} \hat{\beta} \vec{v} \dot{x} \overline{xy} \widehat{\mathrm{Var}} \underline{z}",
    "braces": r"\underbrace{a + b}_{\text{bias}} + \binom{n}{k} + \left\| \frac{a}{b} \right\| \cancel{x} \boxed{y}",
    "relations": r"X \perp Y \mid Z, \partial \ell \propto \nabla f \xrightarrow{d} \chi^2_k \otimes \mathbb{1}",
    "numbered": r"\begin{align} a &= b \\ c &= d \end{align}",
    "tagged": r"y = X\beta + \varepsilon \tag{7}",
    "array": r"\left[\begin{array}{l|r} 1 & 200 \\ \hline 300 & 4 \end{array}\right]",
    "wide": " + ".join(rf"\beta_{{{index}}} x_{{{index}}}" for index in range(9)),
}
CHAPTER = r"""# The first $\lambda_1$

Inline, $\bar{x} = \frac{1}{n} \sum_i x_i$ and $X^\top X / (n - 1)$. [Try it](?north.k=3#north).

::: fold Why isn't $\Sigma$ "centred" for {{count}} flags?
It is.
:::

::: figure rank name=north flags=nordic k=2
:::
""" + "".join(f"\n## {name}\n\n$$\n{tex}\n$$\n" for name, tex in FORMULAS.items())


def test_formulas_render_on_a_phone_and_a_link_sets_its_figure(new_reader, host, sites, web_root):
    sites.deploy(web_root / "maths", sources={"lesson.toml": 'chapters = ["week.md"]', "week.md": CHAPTER})
    reader = new_reader(viewport={"width": 360, "height": 740})
    reader.base_url = f"{host}/maths/"
    reader.open()
    page = reader.page

    def locate_in_equation(name, selector):
        return page.locator(f"#{name} + .equation {selector}")

    def get_equals_boxes(name):
        return [sign.bounding_box() for sign in locate_in_equation(name, "mo:text-is('=')").all()]

    page.locator("#aligned").scroll_into_view_if_needed()
    page.evaluate("document.fonts.ready")
    upper, lower = get_equals_boxes("aligned")
    assert lower["x"] == pytest.approx(upper["x"], abs=1)
    assert lower["y"] > upper["y"] + 15
    upper, lower = get_equals_boxes("lines")
    assert lower["y"] > upper["y"] + 15
    assert not {"&", "*", "\\"} & set("".join(page.locator("math").all_text_contents()))
    operator, limit = (
        child.bounding_box() for child in locate_in_equation("argmax", "munder").last.locator("> *").all()
    )
    assert limit["y"] >= operator["y"] + operator["height"] - 1
    assert locate_in_equation("bold", "math").text_content().startswith("𝝁𝚺𝐗𝒙")
    assert locate_in_equation("numbered", "mtext").all_text_contents() == ["(1)", "(2)"]
    for name in ("matrix", "cases", "array"):
        delimiter, table = (
            locate_in_equation(name, selector).bounding_box() for selector in ("mo:has(+ mtable)", "mtable")
        )
        assert delimiter["height"] > 0.8 * table["height"]

    devtools = reader.context.new_cdp_session(page)
    devtools.send("DOM.enable")
    devtools.send("CSS.enable")
    root_id = devtools.send("DOM.getDocument")["root"]["nodeId"]
    leaves = devtools.send("DOM.querySelectorAll", {"nodeId": root_id, "selector": "section :is(mi, mo, mn, mtext)"})
    fonts = [devtools.send("CSS.getPlatformFontsForNode", {"nodeId": node_id}) for node_id in leaves["nodeIds"]]
    assert {font["familyName"] for entry in fonts for font in entry["fonts"]} == {"STIX Two Math"}

    wide = locate_in_equation("wide", "")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert locate_in_equation("wide", "math").bounding_box()["x"] >= wide.bounding_box()["x"]
    assert wide.evaluate("element => { element.scrollLeft = 50; return element.scrollLeft; }") == 50

    page.get_by_role("button", name="Try it").click()
    expect(page.locator('input[name="north.k"]')).to_have_value("3")
