"""The pipeline's backend for a table of numbers."""

from typing import override

from flagpca.analysis.artefacts import detect_artefacts
from flagpca.analysis.backend import Backend, PreparedData, describe_preparation
from flagpca.analysis.dataset import Components
from flagpca.analysis.preprocessing import preprocess_table
from flagpca.analysis.sample_selection import SampleSelection
from flagpca.maths.model import Model
from flagpca.maths.pca import fit
from flagpca.messages.message import Note
from flagpca.readers.protocol import Reading


class TableBackend(Backend[Reading]):
    @override
    def preprocess(self, selection: SampleSelection) -> PreparedData:
        table = preprocess_table(selection.samples, selection.fitted_count, self.recipe)
        standardized = bool(self.recipe.standardize)
        return PreparedData(
            title=self.reading.title,
            raw_samples=selection.samples,
            fitted_count=selection.fitted_count,
            values=table.values,
            variables=table.variables,
            standardized=standardized,
            preparation=describe_preparation(table.steps, standardized),
            notes=table.notes,
            imputation=table.imputation,
        )

    @override
    def fit(self, data: PreparedData) -> Model:
        return fit(data.fitted_values, standardize=data.standardized)

    @override
    def diagnose(self, data: PreparedData, components: Components) -> list[Note]:
        fitted = slice(data.fitted_count)
        return list(detect_artefacts(data.raw_samples.values[fitted], components.scores[fitted, 0], self.recipe))
