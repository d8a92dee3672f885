import pytest

from flagpca.errors import InputError
from flagpca.site.config import read_config

EXAMPLE = '[[examples]]\ntitle = "Soil"\npath = "soil.csv"\n'


@pytest.fixture
def parse_config(tmp_path):
    (tmp_path / "soil.csv").write_text("site,sand,clay\na,1,2\nb,3,1\nc,4,7")

    def parse_config(text, encoding="utf-8"):
        (tmp_path / "lesson.toml").write_text(text, encoding=encoding, newline="\r\n")
        return read_config(tmp_path / "lesson.toml")

    return parse_config


def test_a_config_may_have_a_bom_crlf_and_country_names(parse_config):
    config = parse_config(
        f'title = "Åbo"\nflags = ["UK", "Czech Republic", "no"]\nprojected = []\n{EXAMPLE}', "utf-8-sig"
    )
    assert config.title == "Åbo"
    assert config.examples[0].file_name == "soil.csv"
    assert set(config.defaults["flags"].split(",")) == {"gb", "cz", "no"}
    assert config.defaults["project"] == ""


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('titel = "A"', "`titel` is not a key. Did you mean “title”"),
        ("title = “A”", "straight quotes"),
        ("title = 3", "`title` has the wrong form. Write title ="),
        ('chapters = ["geometri"]', "`chapters` cannot be “geometri”. Did you mean “geometry”"),
        ("chapters = []", "`chapters` is empty"),
        ('flags = ["de", "fr", "Swedn"]', "`flags` names no flag “Swedn”. Did you mean “Sweden”"),
        ('flags = ["de", "DE", "fr"]', "`flags` needs at least three"),
        ('[[examples]]\ntitle = "A"', r"`examples\[1\].path` is missing"),
        (EXAMPLE.replace("soil.csv", "lost.csv"), r"`examples\[1\].path`.*lost.csv"),
        (EXAMPLE + 'flags = "eu"', "Move it above"),
        ('flags = ["no", "sj", "bv", "de"]', "`flags` cannot be used.*Identical flags count once"),
        (EXAMPLE + 'roles = { snad = "out" }', r"`examples\[1\].roles`.*snad"),
        (EXAMPLE + 'header = true\nleave-out = ["snad"]\nlabel = "site"', r"`examples\[1\].leave-out`.*snad"),
        (EXAMPLE + 'label = "sight"\ngroup = "soil"', r"`examples\[1\].label`.*sight"),
        (EXAMPLE + 'fill = true\ndrop = ["z"]', r"`examples\[1\].drop`.*“z”"),
        (EXAMPLE + 'encoding = "klingon"', r"`examples\[1\].encoding`"),
        (EXAMPLE + "skip = 40", r"`examples\[1\].skip`"),
        (EXAMPLE + 'file = "sand.csv"', r"`examples\[1\].file`"),
        (EXAMPLE.replace("soil.csv", "lost.csv") + 'label = "site"', r"`examples\[1\].path`"),
        ('chapters = ["flags"]\n' + EXAMPLE, "Add it to `chapters`"),
    ],
)
def test_an_error_names_the_key_and_the_fix(parse_config, text, message):
    with pytest.raises(InputError, match=message):
        parse_config(text)
