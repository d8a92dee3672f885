"""The 2,504 people of the 1000 Genomes Project's third phase, downloaded when a reader reaches them."""

from collections.abc import Awaitable, Callable

FILE = "1000-genomes.zip"
# Where each population was sampled, by the project's own regions.
REGIONS = {
    "Africa": {
        "GWD": "Mandinka, Gambia", "MSL": "Mende, Sierra Leone", "YRI": "Yoruba, Nigeria", "ESN": "Esan, Nigeria",
        "LWK": "Luhya, Kenya", "ACB": "African, Barbados", "ASW": "African, USA",
    },
    "Europe": {
        "FIN": "Finland", "GBR": "Britain", "CEU": "European, Utah", "IBS": "Spain", "TSI": "Tuscany, Italy",
    },
    "South Asia": {
        "PJL": "Punjabi, Pakistan", "GIH": "Gujarati, Texas", "BEB": "Bengali, Bangladesh", "ITU": "Telugu, UK",
        "STU": "Tamil, UK",
    },
    "East Asia": {
        "JPT": "Tokyo, Japan", "CHB": "Han, Beijing", "CHS": "Han, south China", "CDX": "Dai, China",
        "KHV": "Kinh, Vietnam",
    },
    "Americas": {
        "MXL": "Mexican, USA", "PUR": "Puerto Rico", "CLM": "Medellín, Colombia", "PEL": "Lima, Peru",
    },
}  # fmt: skip


class GenomeStore:
    """Holds a zip of PLINK files, whose families are the populations."""

    def __init__(self, fetch: Callable[[], Awaitable[bytes]]):
        self._fetch = fetch
        self.archive = b""

    async def load(self) -> None:
        self.archive = self.archive or await self._fetch()
