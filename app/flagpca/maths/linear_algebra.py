"""Matrix products and eigendecomposition, which dominate the running time of a PCA.

WebAssembly numpy has no BLAS, and its `@` is a naive triple loop. There, `einsum` over cache-sized blocks is several
times faster.
"""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import numpy as np

from flagpca.maths.arrays import Array

HAS_BLAS = sys.platform != "emscripten"
BLOCK_COLUMNS, BLOCK_SIZE = 1024, 1 << 16  # a block with few rows is widened to BLOCK_SIZE elements
TILE_ROWS = 4
PAIR_SHIFT = 2.0**26  # above 255² × BLOCK_COLUMNS, and its square is below 2⁵³


@contextmanager
def limit_blas_threads() -> Iterator[None]:
    """Run BLAS on one thread, for a series of small products.

    Threads synchronise at each product, which on a busy machine takes fifty times as long as the product itself.
    """
    if not HAS_BLAS:
        yield
        return
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, "blas"):
        yield


def compute_gram(rows: Array) -> Array:
    """Return `rows @ rows.T` in floats: (n, d) gives (n, n)."""
    if HAS_BLAS:
        floats: Array = np.asarray(rows, _get_float_dtype(rows))
        return np.asarray(floats @ floats.T)
    lower = np.zeros((len(rows), len(rows)))
    for _, block in _iter_column_blocks(rows, BLOCK_COLUMNS if rows.dtype == np.uint8 else _get_block_width(rows)):
        if rows.dtype == np.uint8:
            _add_byte_products(block, lower)
        else:
            _add_products(block, block, lower)
    return mirror_lower_triangle(lower)


def compute_blockwise_gram(blocks: Iterable[Array], size: int) -> Array:
    """Return the sum of `block.T @ block` over `blocks`, each with `size` columns."""
    total = np.zeros((size, size))
    for block in blocks:
        if HAS_BLAS:
            total += block.T @ block
        else:
            _add_products(columns := np.ascontiguousarray(block.T), columns, total)
    return mirror_lower_triangle(total)


def mirror_lower_triangle(lower: Array) -> Array:
    """Copy the lower triangle of the square matrix `lower` to its upper triangle in place, and return it."""
    for row in range(1, len(lower)):
        lower[:row, row] = lower[row, :row]
    return lower


def centre_gram(products: Array) -> Array:
    """Return the Gram matrix of the centred rows, given the integer Gram matrix `products`, without cancellation."""
    integers, n_samples = products.astype(np.int64), len(products)
    sums = n_samples * integers.sum(axis=0)
    return np.asarray((n_samples**2 * integers - sums - sums[:, None] + integers.sum()) / n_samples**2)


def multiply_by_gram(vectors: Array, rows: Array) -> Array:
    """Return `vectors @ rows @ rows.T` in one pass over the rows: (k, n) and (n, d) give (k, n)."""
    total = np.zeros(vectors.shape)
    for _, block in _iter_column_blocks(rows, BLOCK_COLUMNS // 4):
        total += np.einsum("ik,jk->ji", block, np.einsum("ij,jk->ik", vectors, block))
    return total


def matmul(weights: Array, rows: Array) -> Array:
    """Return `weights @ rows` in floats: (k, n) and (n, d) give (k, d)."""
    if HAS_BLAS:
        return np.asarray(np.asarray(weights, _get_float_dtype(rows)) @ np.asarray(rows, _get_float_dtype(rows)))
    weights = np.ascontiguousarray(weights, _get_float_dtype(rows))
    if len(weights) == 1 or (rows.size <= BLOCK_SIZE and rows.flags.c_contiguous):  # blocks would only add a copy
        return np.asarray(np.einsum("ij,jk->ik", weights, rows, dtype=weights.dtype))
    combined = np.empty((len(weights), rows.shape[1]))
    for columns, block in _iter_column_blocks(rows, _get_block_width(rows)):
        combined[:, columns] = np.einsum("ij,jk->ik", weights, block)
    return combined


def compute_inner_products(rows: Array, others: Array) -> Array:
    """Return `rows @ others.T`: (k, d) and (n, d) give (k, n)."""
    rows = np.asarray(rows, others.dtype)
    return np.asarray(rows @ others.T if HAS_BLAS else np.einsum("ik,jk->ji", others, rows))


def matvec(rows: Array, vector: Array) -> Array:
    """Return `rows @ vector` in floats, without a float copy of `rows`: (n, d) and (d,) give (n,)."""
    return np.asarray(np.einsum("ij,j->i", rows, vector, dtype=float))


def compute_eigenpairs(symmetric: Array) -> tuple[Array, Array]:
    """Return the eigenvalues of `symmetric` in descending order, and its eigenvectors as rows."""
    values, vectors = np.linalg.eigh(symmetric)
    return values[::-1], np.ascontiguousarray(vectors.T[::-1])


def _add_products(rows: Array, others: Array, lower: Array, stride: int = 1) -> None:
    """Add the lower triangle of `rows @ others.T` to `lower`. Each row of `others` packs `stride` rows."""
    for start in range(0, len(rows), TILE_ROWS):
        stop = start + TILE_ROWS
        lower[start:stop, : stop // stride] += np.einsum("ik,jk->ji", others[: stop // stride], rows[start:stop])


def _add_byte_products(block: Array, lower: Array) -> None:
    """Add the lower triangle of `block @ block.T` to `lower`, where `block` holds uint8 values.

    A float64 holds two such sums exactly, so rows are packed in pairs, which halves the multiplications.
    """
    pairs, n_odd_rows = block[::2] * PAIR_SHIFT, len(block) // 2
    pairs[:n_odd_rows] += block[1::2]
    packed_products = np.zeros((len(block), len(pairs)))
    _add_products(block, pairs, packed_products, stride=2)
    even_products = np.floor(packed_products / PAIR_SHIFT)
    lower[:, ::2] += even_products
    lower[:, 1::2] += (packed_products - even_products * PAIR_SHIFT)[:, :n_odd_rows]


def _get_float_dtype(rows: Array) -> type:
    """Return float32, which is twice as fast, if `rows` has that dtype, and otherwise float64."""
    return np.float32 if rows.dtype == np.float32 else float


def _get_block_width(rows: Array) -> int:
    return max(BLOCK_COLUMNS, BLOCK_SIZE // max(len(rows), 1))


def _iter_column_blocks(rows: Array, width: int) -> Iterator[tuple[slice, Array]]:
    for start in range(0, rows.shape[1], width):
        columns = slice(start, start + width)
        yield columns, np.ascontiguousarray(rows[:, columns], _get_float_dtype(rows))
