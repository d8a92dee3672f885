"""Tables in Unicode and in code pages."""

import subprocess
import sys
from hashlib import blake2b

import pytest

from flagpca.browser.runtime.pypi_wheels import PYPI_WHEEL_URLS
from flagpca.errors import InputError
from flagpca.site.toolchain.downloads import Downloads
from tests.support.tables import analyse, create_labelled_csv

POLISH = "Łódź Kraków Gdańsk Poznań Wrocław Białystok"
LABELS = [
    *((encoding, POLISH) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
    ("utf-16-le", "Oslo Rome Bern"),
    ("cp1250", POLISH),
    ("cp1250", "Plzeň Ústí Třebíč Děčín Přerov Havířov"),
    ("cp1250", "Győr Pécs Gödöllő Hódmezővásárhely Érd Pápa"),
    ("cp1251", "Москва Казань Самара Омск Пермь Уфа"),
    ("cp1252", "München Köln Düsseldorf Nürnberg Gießen Fürth"),
    ("cp1252", "Orléans Nîmes Besançon Sète Créteil Évry"),
    ("cp1252", "Málaga Córdoba Logroño León Cádiz Coruña"),
    ("cp1253", "Αθήνα Πάτρα Λάρισα Βόλος Χανιά Ρόδος"),
    ("cp1254", "İstanbul İzmir Muğla Şanlıurfa Eskişehir Diyarbakır"),
    ("cp932", "東京 大阪 名古屋 札幌 福岡 横浜"),
    ("gb18030", "北京 上海 广州 深圳 成都 武汉"),
    ("cp949", "서울 부산 인천 대구 대전 광주"),
]


@pytest.mark.parametrize(("encoding", "names"), LABELS)
def test_small_table_is_decoded(encoding, names):
    assert analyse(create_labelled_csv(names.split()).encode(encoding)).labels == names.split()


@pytest.mark.parametrize(("encoding", "names"), dict(LABELS).items())
def test_first_non_ascii_byte_may_be_late(encoding, names):
    labels = [*(f"sample {index:0200}" for index in range(1200)), *names.split()]  # beyond chardet's 200 kB
    assert analyse(create_labelled_csv(labels).encode(encoding)).labels == labels


def test_units_in_the_header_are_decoded():
    variables = ["Temp (°C)", "Zn (µg/L)", "area (m²)"]
    text = f"site,{','.join(variables)}\nOslo,1.5,2.5,7.1\nLima,3.5,1.5,2.2\nRome,2.5,4.5,3.3\n"
    assert analyse(text.encode("cp1252")).variables == variables


def test_wrong_encoding_is_refused():
    with pytest.raises(InputError, match="is not in the encoding utf-8"):
        analyse(create_labelled_csv(POLISH.split()).encode("cp1250"), encoding="utf-8")


def test_utf8_table_does_not_import_chardet(tmp_path):
    (path := tmp_path / "table.csv").write_bytes(create_labelled_csv(POLISH.split()).encode())
    code = "import sys, flagpca; flagpca.analyse(sys.argv[1]); print('chardet' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code, path], text=True).strip() == "False"


@pytest.mark.parametrize(("package", "url"), PYPI_WHEEL_URLS.items())
def test_plain_checkout_uses_the_pinned_wheel(package, url):
    assert "".join(url.split("/")[-4:-1]) == blake2b(Downloads().fetch_pypi_wheel(package), digest_size=32).hexdigest()
