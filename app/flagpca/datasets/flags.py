"""Caches the decoded flags and their inner products."""

from asyncio import Lock
from collections.abc import Awaitable, Callable, Iterable, Sequence

import numpy as np

from flagpca.datasets.countries import COUNTRIES
from flagpca.maths.arrays import Array
from flagpca.maths.linear_algebra import compute_gram, matvec
from flagpca.samples.bitmap import Bitmap
from flagpca.samples.gallery import Gallery, ImageSample, stack_pixels
from flagpca.samples.vectors import FLAG_SIZE

# Returns the pixels for each country code, or raises InputError naming those that it cannot fetch.
type FlagSource = Callable[[list[str]], Awaitable[dict[str, Array]]]

_INDEX_BY_CODE = {code: index for index, code in enumerate(COUNTRIES)}


class FlagStore:
    """Loads flags from `source`, and caches their Gram matrix, so that a new flag costs only one row of it."""

    def __init__(self, source: FlagSource):
        self._source, self._loading = source, Lock()
        self._samples: dict[str, ImageSample] = {}
        self._products = np.full((len(COUNTRIES), len(COUNTRIES)), np.nan)
        self._summed: set[str] = set()
        self._total = np.zeros(3 * FLAG_SIZE[0] * FLAG_SIZE[1], int)

    def __getitem__(self, code: str) -> ImageSample:
        return self._samples[code]

    async def load(self, codes: Iterable[str]) -> None:
        requested = dict.fromkeys(codes)
        if requested.keys() <= self._samples.keys():
            return
        async with self._loading:  # another embed may be fetching the same flags
            for code, pixels in (await self._source([code for code in requested if code not in self._samples])).items():
                country = COUNTRIES[code]
                self._samples[code] = ImageSample(code, country.name, country.region, Bitmap(pixels))

    def gallery(self, codes: Sequence[str]) -> Gallery:
        samples = [self[code] for code in codes]
        rows, indices = stack_pixels(samples), [_INDEX_BY_CODE[code] for code in codes]
        pairs = np.ix_(indices, indices)
        products = self._products[pairs]
        if np.isnan(products).any():
            _compute_missing_products(products, rows)
            self._products[pairs] = products
        return Gallery(samples, rows, products, self._sum_pixels(set(codes)))

    def _sum_pixels(self, codes: set[str]) -> Array:
        """Return the sum of the pixels of `codes`, by updating the previous sum."""
        for code in codes ^ self._summed:
            operation = np.add if code in codes else np.subtract
            operation(self._total, self[code].bitmap.pixels.ravel(), out=self._total)
        self._summed = codes
        return self._total


def _compute_missing_products(products: Array, rows: Array) -> None:
    """Replace each NaN in `products`, the Gram matrix of `rows`, in place."""
    if np.isnan(products).mean() > 0.25:  # the blocked product is then quicker than row by row
        products[:] = compute_gram(rows)
    while (missing_counts := np.isnan(products).sum(axis=1)).any():
        index = missing_counts.argmax()
        products[index] = products[:, index] = matvec(rows, rows[index].astype(float))
