import re

import numpy as np
import pytest

from flagpca.datasets import countries
from flagpca.lesson.settings import SETTINGS
from tests.support import oracle

BROKEN = re.compile(r"\bnan\b|\binf\b|−0(\.0+)?(?![.\d])|(?<![\d.,])1 (components|scores|columns|numbers|flags)\b")


def sample_codes(seed):
    random = np.random.default_rng(seed)
    return random.choice(countries.PRESETS["world"], (3, 3, 4, 5, 12)[seed % 5], replace=False).tolist()


@pytest.mark.parametrize("codes", [*map(sample_codes, range(20)), ["fr", "de", "jp"], ["id", "mc", "sg"]], ids=",".join)
def test_the_flag_sentences_hold(lesson, cdn_flags, codes):
    lesson.set_texts(flags=",".join(codes), project=f"{codes[0]},nl")
    prose = lesson.get_prose("flags")
    rows = np.array([oracle.vectorize_image(cdn_flags[code]) for code in codes])
    rows -= rows.mean(axis=0)
    products = np.sort((rows @ rows.T)[np.triu_indices(len(codes), 1)])
    positives = min(np.sum(products > 0), 2)
    assert prose["extreme-pairs"].startswith(("No pair", "The only positive", "The most positive pairs")[positives])
    quoted = [
        float(text.replace("−", "-").replace(",", "")) for text in re.findall(r"\(([−\d.,]+)\)", prose["extreme-pairs"])
    ]
    assert quoted == pytest.approx([*products[::-1][: max(positives, 1)], products[0]], abs=0.51)
    assert ("exactly" in prose["fits"]) == (np.linalg.matrix_rank(rows) <= 2)
    assert prose["first-pixels"][0].isupper()
    descriptions = [lesson.get_scene(name).description for name in ("pixels", "covariance", "grid", "compare", "draw")]
    assert not [text for text in [*prose.values(), *descriptions] if BROKEN.search(text)]


@pytest.mark.parametrize(
    ("covariance", "words", "rank"),
    [("1,0,0,1,0,1", "independent", 2), ("2,1,0,2,0,1", "two of the three", 2), ("1,1,1,1,1,1", "are correlated", 1)],
)
def test_the_cloud_sentences_hold(lesson, covariance, words, rank):
    lesson.set_texts("geometry", covariance=covariance)
    assert words in lesson.get_prose("geometry")["cloud-correlation"]
    assert f"of rank {rank} " in lesson.get_scene("reduced").description


def test_counts_and_names_agree_with_their_words(lesson):
    assert countries.format_flag_list(["nl"]) == "flag of the Netherlands"
    assert countries.format_flag_list(countries.PRESETS["eu"]) == "flags of Austria, Belgium, Bulgaria and 24 more"
    lesson.set_texts(flags="eu,xx,yy")
    assert lesson.state.notices == ["There are no flags called “xx” and “yy”."]
    with pytest.raises(ValueError, match="must be a number from"):
        SETTINGS["zoom"].read("1,2")
