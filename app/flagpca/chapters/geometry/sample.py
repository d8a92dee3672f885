"""The cloud of points, and its PCA."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from flagpca.errors import InputError
from flagpca.formatting import format_significant
from flagpca.lesson.settings import (
    Setting,
    SettingValueError,
    define_boolean,
    define_integer,
    define_numbers,
    format_numbers,
    parse_numbers,
)
from flagpca.lesson.state import State, derived
from flagpca.maths.arrays import Array
from flagpca.maths.conventions import signs
from flagpca.maths.linear_algebra import matmul
from flagpca.maths.model import Model
from flagpca.maths.pca import fit

FEATURES = ("x₁", "x₂", "x₃")
COMPONENTS = ("PC1", "PC2", "PC3")
MARKED = {36: "orange", 23: "green", 57: "pink"}
MAX_DISPLACEMENT = 1e6


def _read_moves(text: str) -> tuple[float, ...]:
    values = parse_numbers("moved", text)
    if len(values) % 4 or not all(abs(value) <= MAX_DISPLACEMENT for value in values):
        raise InputError("“moved” must list a point and its three displacements, for each point that was moved.")
    return values


SEED = define_integer("seed", 2, 0, 2**32 - 1)
POINTS = define_integer("points", 200, 10, 20_000)
COVARIANCE = define_numbers("covariance", (3, 2, 0, 3, 1, 1), -1e6, 1e6)  # the upper triangle, row by row
STANDARDISE = define_boolean("standardise")
MOVED: Setting[tuple[float, ...]] = Setting("moved", (), _read_moves, format_numbers)
FLIPS = [define_boolean(f"flip{number}") for number in (1, 2, 3)]


@dataclass(frozen=True)
class Cloud:
    points: Array  # (n, 3), centred, and standardised if that is chosen
    axes: Array  # (3, 3): a principal direction in each row
    singular_values: Array  # (3,), zero beyond the rank
    model: Model

    @cached_property
    def scores(self) -> Array:
        return transform_points(self.points, self.axes.T)

    @property
    def variances(self) -> Array:
        return np.asarray(self.singular_values**2 / (len(self.points) - 1))

    @property
    def feature_variances(self) -> Array:
        return np.asarray(self.variances @ self.axes**2)

    @property
    def marked(self) -> list[int]:
        return [index for index in MARKED if index < len(self.points)]

    def truncate(self, rank: int) -> Array:
        return transform_points(self.scores[:, :rank], self.axes[:rank])


def transform_points(points: Array, matrix: Array) -> Array:
    """Return `points @ matrix` in column-major order, in which numpy processes three long columns faster."""
    return matmul(matrix.T, points.T).T


def build_covariance(entries: tuple[float, ...]) -> tuple[Array, Array]:
    """Return the matrix with the upper triangle `entries`, and a basis of its null space as columns.

    Raise SettingValueError if it is zero or not positive semi-definite.
    """
    covariance = np.array(entries, dtype=float)[[[0, 1, 2], [1, 3, 4], [2, 4, 5]]]
    variances, directions = np.linalg.eigh(covariance)
    tolerance = 1e-14 * np.abs(variances).max()
    if variances[0] < -tolerance:
        direction = ", ".join(format_significant(round(entry, 2)) for entry in directions[:, 0])
        raise SettingValueError(
            f"That covariance matrix is not positive semi-definite: along the direction ({direction}) it asks for "
            f"a variance of {format_significant(variances[0], 3)}, and a variance cannot be negative.",
            COVARIANCE,
        )
    if variances[-1] < 1e-12:
        raise SettingValueError("That covariance matrix has no variance, so there would be no cloud.", COVARIANCE)
    return covariance, directions[:, variances <= tolerance]


@derived
def generate_points(state: State) -> Array:
    """Return the random points, before any displacement or centring."""
    covariance, null_space = build_covariance(state[COVARIANCE])
    points = np.random.default_rng(state[SEED]).multivariate_normal([0, 0, 0], covariance, state[POINTS], tol=1e-6)
    # Project out the null space, where the generator takes the square root of a rounding error.
    return np.asfortranarray((points - points @ null_space @ null_space.T) * (covariance.diagonal() > 0))


@derived
def compute_view_radius(state: State) -> float:
    """Return the radius of the view. It ignores displacements, so it is constant during a drag."""
    points = generate_points(state) - generate_points(state).mean(axis=0)
    if state[STANDARDISE]:
        points /= np.maximum(points.std(axis=0, ddof=1), 1e-300)
    lengths = np.linalg.norm(points, axis=1)
    return float(max(lengths.max(), 2.3 * np.sqrt(np.mean(lengths**2))))


@derived
def _fit_points(state: State) -> tuple[Array, Model]:
    points = generate_points(state).copy(order="F")
    for index, displacement in _get_displacements(state).items():
        points[index] += displacement
    model = fit(points, standardize=state[STANDARDISE])
    points -= model.mean
    return points / model.scale if state[STANDARDISE] else points, model


@derived
def get_cloud(state: State) -> Cloud:
    points, model = _fit_points(state)
    null_axes = np.linalg.svd(model.components)[2][model.rank :]  # completes the basis if the rank is below 3
    null_axes *= signs(null_axes)[:, None]
    axes = np.vstack([model.components, null_axes]) * [[-1 if state[flip] else 1] for flip in FLIPS]
    return Cloud(points, axes, np.append(model.singular_values, np.zeros(len(null_axes))), model)


def list_moved_points(state: State) -> list[int]:
    return list(_get_displacements(state))


def get_displacement(state: State, index: int) -> Array:
    return _get_displacements(state).get(index, np.zeros(3))


def move_point(state: State, index: int, displacement: Array) -> None:
    """Set the displacement of the point `index` to `displacement`, and flip any axis that this would reverse."""
    previous_axes = get_cloud(state).axes
    displacements = _get_displacements(state) | {index: np.clip(displacement, -MAX_DISPLACEMENT, MAX_DISPLACEMENT)}
    state[MOVED] = tuple(float(f"{value:.5g}") for point, offset in displacements.items() for value in (point, *offset))
    for flip, agreement in zip(FLIPS, np.sum(previous_axes * get_cloud(state).axes, axis=1), strict=True):
        state[flip] = state[flip] != bool(agreement < 0)


def _get_displacements(state: State) -> dict[int, Array]:
    return {int(row[0]): row[1:] for row in np.reshape(state[MOVED], (-1, 4)) if 0 <= row[0] < state[POINTS]}
