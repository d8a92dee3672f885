"""Result files are exported by name."""

import pytest

from flagpca.errors import InputError
from flagpca.reporting.exports import export, export_all
from tests.support.tables import analyse

TABLE = "a,b,c\n1,2,4\n3,5,1\n4,4,9\n7,1,2\n"


@pytest.mark.parametrize("name", ["typo.csv", "", "scores", "filled.csv", "data.bed"])
def test_an_unknown_or_inapplicable_name_is_refused(name):
    with pytest.raises(InputError, match=f"no result file called “{name}”. The files are scores.csv, "):
        export(analyse(TABLE), name)


def test_every_file_of_the_set_can_be_exported_alone():
    analysis = analyse(TABLE)
    files = export_all(analysis)
    assert {name: export(analysis, name) for name in files} == files
    assert [name for name, content in files.items() if b"import PCA" in content] == ["reproduce.py"]
