"""Genotype calls, packed four to a byte as in PLINK's .bed files and unpacked one block at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from flagpca.maths.arrays import Array

MISSING_CALL = 3  # the other values are 0, 1 and 2 copies of an allele
BLOCK_CALLS = 1 << 18  # so that an unpacked block fits in the CPU cache
# The four calls of each byte value, least significant bits first.
COPIES = np.array([2, MISSING_CALL, 1, 0], np.uint8)[np.arange(256)[:, None] >> np.arange(0, 8, 2) & 3]
_CODE_BYTES = np.argsort(COPIES @ 4 ** np.arange(4)).astype(np.uint8)  # the byte for four copies packed as bit pairs
_FLOATS, _MISSING_MASKS = (
    np.where(COPIES == MISSING_CALL, 0, COPIES).astype(np.float32),
    (COPIES == MISSING_CALL).astype(np.float32),
)
# Three 20-bit counters in one integer: for one copy, two copies and a missing call.
_PACKED_COUNTS = np.left_shift(1, 20 * np.maximum(COPIES.astype(np.int64) - 1, 0)) * (COPIES > 0)


def pack_calls(copies: Array) -> Array:
    """Pack `copies` (n_variants, n_samples), each 0, 1, 2 or MISSING_CALL, into zero-padded rows of bytes."""
    return np.asarray(_CODE_BYTES.take(_pack_bit_pairs(copies, padding=2)))  # two copies have the code 0


def _pack_bit_pairs(values: Array, padding: int = 0) -> Array:
    """Pack every four `values` of a row, all below 4, into one byte, least significant bits first."""
    padded = np.full((len(values), -(-values.shape[1] // 4) * 4), padding, np.uint8)
    padded[:, : values.shape[1]] = values
    # The product shifts byte i of each word to bits 24 + 2i.
    return np.asarray(padded.view("<u4") * np.uint32(0x01041040) >> 24, np.uint8)


@dataclass(frozen=True, eq=False)
class Calls:
    """A matrix of packed genotype calls, with one row for each variant."""

    packed: Array  # (variants, ⌈samples / 4⌉)
    n_samples: int

    def __len__(self) -> int:
        return len(self.packed)

    def iter_packed_blocks(self, variants: Array, min_block_size: int = 1) -> Iterator[tuple[slice, Array]]:
        """Yield consecutive slices of the indices `variants`, each with its packed rows."""
        block_size = max(BLOCK_CALLS // max(self.n_samples, 1), min_block_size)
        for start in range(0, len(variants), block_size):
            yield slice(start, start + block_size), self.packed[variants[start : start + block_size]]

    def unpack_copies(self, block: Array) -> Array:
        """Return the allele counts of the packed `block`, with MISSING_CALL for a missing call."""
        return self._unpack(COPIES, block)

    def unpack_floats(self, block: Array) -> Array:
        """Return the allele counts of the packed `block` as float32, with 0 for a missing call."""
        return self._unpack(_FLOATS, block)

    def unpack_missing_mask(self, block: Array) -> Array:
        """Return 1.0 for each missing call of the packed `block`, and 0.0 elsewhere."""
        return self._unpack(_MISSING_MASKS, block)

    def take(self, samples: Array, variants: Array | None = None) -> Calls:
        """Return the calls at the indices `samples` and `variants`. None selects every variant."""
        if variants is None and np.array_equal(samples, np.arange(self.n_samples)):
            return self
        variants = np.arange(len(self)) if variants is None else variants
        packed = np.empty((len(variants), -(-len(samples) // 4)), np.uint8)
        byte_indices, shifts = samples // 4, (samples % 4 * 2).astype(np.uint8)
        for rows, block in self.iter_packed_blocks(variants):
            packed[rows] = _pack_bit_pairs(block.take(byte_indices, axis=1) >> shifts & 3)
        return Calls(packed, len(samples))

    def count_genotypes(self) -> Array:
        """Return (4, n_variants): the number of samples with 0, 1 and 2 copies, and with a missing call."""
        sums, counts_by_byte = np.empty(len(self), np.int64), _PACKED_COUNTS.sum(axis=1)
        counts_by_last_byte = _PACKED_COUNTS[:, : (self.n_samples - 1) % 4 + 1].sum(axis=1)
        for rows, block in self.iter_packed_blocks(np.arange(len(self))):
            sums[rows] = counts_by_byte.take(block[:, :-1]).sum(axis=1) + counts_by_last_byte.take(block[:, -1])
        ones, twos, missing = (sums >> shift & (1 << 20) - 1 for shift in (0, 20, 40))
        return np.array([self.n_samples - ones - twos - missing, ones, twos, missing])

    def count_missing_per_sample(self, variants: Array) -> Array:
        """Return each sample's number of missing calls at the indices `variants`."""
        counts = np.zeros(self.n_samples)
        for _, block in self.iter_packed_blocks(variants):
            if (block & ~(block >> 1) & 0b01010101).any():
                counts += self.unpack_missing_mask(block).sum(axis=0)
        return counts

    def _unpack(self, lookup_table: Array, block: Array) -> Array:
        return lookup_table.take(block, axis=0).reshape(len(block), -1)[:, : self.n_samples]
