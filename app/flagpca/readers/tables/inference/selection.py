"""Completes a recipe from a table's structure. The user's choices override every finding."""

from dataclasses import replace

import numpy as np

from flagpca.maths.arrays import Array
from flagpca.messages import tables as messages
from flagpca.messages.message import Template
from flagpca.readers.tables.conversions.detection_limits import check_detection_limits
from flagpca.readers.tables.conversions.likert import check_likert_columns
from flagpca.readers.tables.findings import Finding
from flagpca.readers.tables.inference import missing_values
from flagpca.readers.tables.inference.columns import choose_label_and_group
from flagpca.readers.tables.inference.structure import Structure
from flagpca.readers.tables.table import Reasons, find_rows, mask_missing_codes
from flagpca.recipe.questions import Answer, Question
from flagpca.recipe.recipe import ROLE_OPTIONS, Recipe
from flagpca.samples.naming import NameIndex

ROLE_ANSWERS = {
    "label": messages.USE_AS_LABEL,
    "group": messages.USE_AS_GROUP,
    "supplementary": messages.MAKE_SUPPLEMENTARY,
    "out": messages.LEAVE_OUT,
}
ROLE_NOTES = {"label": messages.LABEL_CHOSEN, "group": messages.GROUP_CHOSEN}


class Selection:
    """The samples and variables of a table. After a question or an error, `recipe` holds the decisions so far."""

    def __init__(self, structure: Structure, requested: Recipe):
        self.layout, self._structure, self._requested = structure.layout, structure, requested
        self.recipe = replace(requested, **structure.decisions)
        self.notes = list(structure.notes)
        self.reasons = Reasons({}, {})

    def complete_recipe(self) -> None:
        """Make the remaining decisions, or raise Question."""
        chosen = {index for reference in self._requested.roles for index in self.layout.columns.find(reference)}
        if self._requested.likert is None:
            check_likert_columns(self.layout, chosen)
        self._select_columns(chosen)
        rows = self._select_rows()
        columns = np.flatnonzero(self.layout.get_roles(self.recipe) == "variable")
        if len(rows) and len(columns):
            self._resolve_missing_values(rows, columns)

    def _select_columns(self, chosen: set[int]) -> None:
        layout, assigned = self.layout, set(self._requested.roles.values())
        findings = _exclude_indices(self._structure.column_findings, chosen)
        proved = [finding for finding in findings if not finding.question]
        reasons = {index: finding.reason for finding in proved for index in finding.indices}
        roles = {
            index: "supplementary" if reason == messages.COORDINATE else "out" for index, reason in reasons.items()
        }
        roles |= choose_label_and_group(
            layout.body.select_cells(self._structure.sample_rows), layout.headings, reasons, assigned
        )
        references = {layout.columns.get_reference(index): roles[index] for index in sorted(roles)}
        self.recipe = replace(self.recipe, roles=references | dict(self._requested.roles))
        self.reasons = self.reasons._replace(columns=reasons)
        for finding in (finding for finding in proved if finding.role in ROLE_NOTES):
            self.notes += [
                ROLE_NOTES[roles[index]](name=layout.names[index], reason=finding.reason())
                for index in finding.indices
                if roles[index] in ROLE_NOTES
            ]
        for indices, _, question, role in findings:
            if question:
                role = "out" if role in ROLE_NOTES and role in self.recipe.roles.values() else role
                columns = tuple(map(layout.columns.get_reference, indices))
                raise Question(
                    question(names=[layout.names[index] for index in indices]),
                    Answer(
                        ROLE_ANSWERS[role](), ROLE_OPTIONS[role], columns, messages.FEWER_VARIABLES(count=len(columns))
                    ),
                    Answer(messages.ANALYSE(), "variable", columns, messages.LIKE_OTHER_VARIABLES()),
                )

    def _select_rows(self) -> Array:
        requested, findings = self._requested, self._structure.row_findings
        labels = self.layout.get_labels(self.recipe) if findings or requested.keep or requested.drop else []
        samples = NameIndex(labels, "sample")
        kept, dropped = find_rows(samples, requested.keep), find_rows(samples, requested.drop)
        findings = _exclude_indices(findings, kept | dropped)
        for indices, _, question, _ in findings:
            if question:
                rows, has_labels = tuple(map(samples.get_reference, indices)), "label" in self.recipe.roles.values()
                names = [(has_labels and labels[row]) or self.layout.body.describe_row(row) for row in indices]
                raise Question(
                    question(names=names),
                    Answer(messages.LEAVE_OUT(), "drop", rows, messages.FEWER_SAMPLES(count=len(rows))),
                    Answer(messages.ANALYSE(), "keep", rows, messages.LIKE_OTHER_SAMPLES()),
                )
        self._drop_rows({row: finding.reason for finding in findings for row in finding.indices}, samples)
        return np.delete(np.arange(len(self.layout.body)), [*self.reasons.rows, *dropped])

    def _drop_rows(self, reasons: dict[int, Template], samples: NameIndex) -> None:
        self.recipe = replace(self.recipe, drop=(*self.recipe.drop, *map(samples.get_reference, sorted(reasons))))
        self.reasons = self.reasons._replace(rows={**self.reasons.rows, **reasons})

    def _resolve_missing_values(self, rows: Array, columns: Array) -> None:
        layout, requested = self.layout, self._requested
        cells, names = layout.body.select_cells(rows, columns), [layout.names[index] for index in columns.tolist()]

        def get_references(indices: list[int]) -> tuple[str, ...]:
            return tuple(map(layout.columns.get_reference, columns[indices].tolist()))

        if requested.below_limit is None:
            mixed = [index for index, reason in self.reasons.columns.items() if reason == messages.MIXED]
            check_detection_limits(layout, rows, np.union1d(columns, np.array(mixed, int)))
        if requested.missing is None:
            missing_values.check_missing_codes(cells.values, names)
        missing_values.check_missing_words(cells, names, get_references, requested.missing or ())
        if requested.fill is None:
            values = mask_missing_codes(cells.values, requested, names)
            fill, sparse = missing_values.infer_fill(cells, values, names, get_references)
            self.recipe = replace(self.recipe, fill=fill)
            if len(sparse):
                samples = NameIndex(layout.get_labels(self.recipe), "sample")
                dropped = set(rows[sparse].tolist()) - find_rows(samples, requested.keep)
                self._drop_rows(dict.fromkeys(dropped, messages.SPARSE), samples)


def _exclude_indices(findings: list[Finding], chosen: set[int]) -> list[Finding]:
    """Return `findings` without the indices that the user has decided on."""
    remaining = (item._replace(indices=[index for index in item.indices if index not in chosen]) for item in findings)
    return [finding for finding in remaining if finding.indices]
