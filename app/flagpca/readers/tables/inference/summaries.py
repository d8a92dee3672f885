"""Finds the rows of a matrix that are sums, means or other statistics of other rows. Transpose it for columns.

A match counts only if a sample would be unlikely to match to as many digits.
"""

from collections.abc import Callable
from math import comb
from typing import NamedTuple

import numpy as np

from flagpca.maths.arrays import Array
from flagpca.readers.tables.cells import sample_indices

MAX_PROBES, MIN_PROBES, MAX_PROBED_CELLS = 40, 4, 400_000  # the columns that are compared
MAX_BLOCK_ROWS, MAX_UNNAMED_BLOCK_ROWS = 10, 3
MAX_CHECKED_RUNS, MAX_SHORT_TABLE_ROWS = 200, 2000
ROUNDING_SPREAD = 0.6  # about two standard deviations of one rounding error, in units of the last digit
MAX_INFORMATIVE_PROBABILITY = 0.2  # a number that matches more easily is no evidence
MIN_AGREEMENT = 0.95  # the share of a row's numbers that must match
# The highest probabilities of a coincidence. A name such as "Total" raises the limit.
PROOF, DOUBT, NAMED_PROOF = 1e-6, 1e-3, 0.05


class Match(NamedTuple):
    probability: float  # that a sample matches as closely
    is_exact: bool  # or only to within the rounding of the parts


class Run(NamedTuple):
    target: int
    start: int
    stop: int
    is_mean: bool
    match: Match


class SummarySearch:
    def __init__(self, values: Array, is_named: Callable[[int], bool], named_agreement: float = MIN_AGREEMENT):
        """Select the columns of `values` to compare.

        A row for which `is_named` is true, such as "Total", must match in the share `named_agreement` of them.
        """
        is_complete = np.isfinite(values[sample_indices(len(values), MAX_PROBED_CELLS // values.shape[1] + 1)]).all(
            axis=0
        )
        probes = np.flatnonzero(is_complete) if is_complete.sum() > MAX_PROBES / 4 else np.arange(values.shape[1])
        probe_count = int(np.clip(MAX_PROBED_CELLS // len(values), MIN_PROBES, MAX_PROBES))
        self._values = np.asfortranarray(values[:, probes[sample_indices(len(probes), probe_count)]])
        self.is_named, self._named_agreement = is_named, named_agreement
        sample = np.nan_to_num(self._values[sample_indices(len(values), MAX_PROBES)])
        self._units = _get_last_digit(sample).min(axis=0)
        # In proportional rows, every number matches if one does. So no more than `rank` numbers count as evidence.
        singular_values = np.linalg.svd((sample / self._units).clip(-1e15, 1e15), compute_uv=False)
        self._rank = max(int((singular_values > ROUNDING_SPREAD * np.sqrt(max(sample.shape))).sum()), 1)

    def find_end_block(self, rows: Array, min_parts: int = 2) -> tuple[list[int], bool]:
        """Return the last of `rows` that summarise all before them, and whether that is proved."""
        max_unnamed_size = MAX_UNNAMED_BLOCK_ROWS if len(rows) <= MAX_SHORT_TABLE_ROWS else 1
        for size in range(min(MAX_BLOCK_ROWS, len(rows) - 2), 0, -1):
            parts, block = rows[:-size], rows[-size:].tolist()
            is_named = self.is_named(block[0])
            if not is_named and (size > max_unnamed_size or len(parts) < min_parts):
                continue
            match = self._compare(block[0], parts, with_all_statistics=is_named)
            if not match or not (is_named or match.probability <= (DOUBT if match.is_exact else PROOF)):
                continue
            if all(self.is_named(row) or self._compare(row, parts, with_all_statistics=True) for row in block[1:]):
                is_proved = match.probability <= (NAMED_PROOF if is_named else PROOF) and (is_named or match.is_exact)
                if is_proved or match.probability < 1:
                    return block, is_proved
        return [], False

    def find_runs(self, targets: Array, starts: Array, stops: Array) -> list[Run]:
        """Return the best run for each of `targets` that is the sum or the mean of the rows from start to stop."""
        sums = np.vstack([np.zeros(self._values.shape[1]), np.nancumsum(self._values, axis=0)])
        counts, digits = stops - starts, _get_last_digit(self._values[: targets.max(initial=0) + 1])
        probes = np.flatnonzero(np.isfinite(self._values).all(axis=0))
        runs: dict[int, Run] = {}
        for is_mean in (False, True):
            candidates = np.flatnonzero(counts >= 2)
            for probe in probes.tolist() if len(targets) > MAX_CHECKED_RUNS else ():
                target, count = targets[candidates], counts[candidates]
                error = sums[stops[candidates], probe] - sums[starts[candidates], probe]
                error = error / (count if is_mean else 1) - self._values[target, probe]
                slack = digits[target, probe] / 2 + self._units[probe] * _scale_rounding(count, is_mean)
                candidates = candidates[np.abs(error) <= slack + 1e-9 * np.abs(sums[-1, probe])]
            for index in candidates[np.argsort(-counts[candidates], kind="stable")][:MAX_CHECKED_RUNS].tolist():
                row, start, stop = int(targets[index]), int(starts[index]), int(stops[index])
                if match := self._compare(row, np.arange(start, stop), only_mean=is_mean):
                    is_named = self.is_named(row)
                    limit = DOUBT if is_named else DOUBT / len(targets)
                    if match.probability <= limit and (row not in runs or match < runs[row].match):
                        runs[row] = Run(row, start, stop, is_mean, match)
        return sorted(runs.values())

    def _compare(
        self, row: int, part_rows: Array, with_all_statistics: bool = False, only_mean: bool | None = None
    ) -> Match | None:
        """Return how well `row` matches a statistic of `part_rows`, or None if it matches none."""
        line, parts, is_named = self._values[row], self._values[part_rows], self.is_named(row)
        counts, total = np.isfinite(parts).sum(axis=0), np.nansum(parts, axis=0)
        mean, digits = total / counts, _get_last_digit(line)
        deviation = np.sqrt(np.nansum((parts - mean) ** 2, axis=0) / (counts - 1))
        statistics = [(total, _scale_rounding(counts, False)), (mean, _scale_rounding(counts, True))]
        if only_mean is not None:
            statistics = [statistics[only_mean]]
        elif is_named:  # a row of totals often gives the mean of a percentage
            statistics.append(tuple(np.where(np.abs(line - mean) < np.abs(line - total), *statistics[::-1])))
        if with_all_statistics:
            spreads = [deviation, deviation * np.sqrt(1 - 1 / counts), deviation / np.sqrt(counts), deviation**2]
            ranks = [np.nanmedian(parts, axis=0), np.fmin.reduce(parts), np.fmax.reduce(parts), counts]
            statistics += [(statistic, np.zeros(1)) for statistic in spreads + ranks]
        matches = []
        for expected, rounding in statistics:
            error, tolerance = np.abs(line - expected), digits / 2 + 1e-9 * np.abs(expected)
            is_comparable = np.isfinite(error) & ((line != 0) | (expected != 0))
            agrees = is_comparable & (error <= tolerance + self._units * rounding)
            if agrees.sum() >= max((self._named_agreement if is_named else MIN_AGREEMENT) * is_comparable.sum(), 1):
                is_exact = bool((error <= tolerance)[agrees].all())
                probabilities = (2 * error + digits) / (np.abs(line - mean) + 2.5 * deviation + digits)
                probabilities = np.maximum(probabilities, (parts == line).mean(axis=0))
                # The centre point of a designed experiment is the mean of factors with two levels.
                has_two_levels = ((parts == np.fmin.reduce(parts)) | (parts == np.fmax.reduce(parts))).all(axis=0)
                is_informative = (probabilities < MAX_INFORMATIVE_PROBABILITY) & ~(has_two_levels & (counts > 3))
                evidence = np.sort(probabilities[agrees & is_informative])
                is_exact_sum = is_exact and expected is total and len(part_rows) > 2
                probability = evidence[: None if is_exact_sum else self._rank].prod()
                ways_to_agree = comb(int(is_comparable.sum()), int(agrees.sum()))
                matches.append(Match(min(float(probability) * ways_to_agree, 1), is_exact))
        return min(matches, default=None)


def _scale_rounding(counts: Array, is_mean: bool) -> Array:
    """Return the likely rounding error of a sum or a mean of `counts` numbers, in units of their last digit."""
    return np.asarray(ROUNDING_SPREAD * (1 / np.sqrt(counts) if is_mean else np.sqrt(counts)))


def _get_last_digit(values: Array) -> Array:
    """Return the value of each number's last digit: 0.01 for 3.25."""
    units = 1e-9 * np.abs(values)
    for decimals in range(8, -1, -1):
        scaled = values * 10.0**decimals
        units[np.abs(scaled - scaled.round()) <= 1e-13 * np.abs(scaled)] = 10.0**-decimals
    return np.asarray(units)
