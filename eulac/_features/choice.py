"""Choosing the feature columns, and the part that encodes each."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from .._tables.names import by_name
from .._tables.table import MATRIX, Table
from .categories import learn_categories
from .image_embedder import learn_images
from .kinds import Kind, column_kinds
from .numeric import learn_numbers
from .part import Reading, matrix_names
from .plain import PlainNumbers, learn_all_categories
from .state import AnyPart, State
from .text_choice import learn_text
from .usable import shared, unused
from .vectors import learn_block, learn_genes

if TYPE_CHECKING:
    from .encoder import Encoder


def _matrix_part(tables: Sequence[Table], left_out: set[str], reading: Reading) -> AnyPart:
    if genes := tables[0].vectors[MATRIX].names:
        names = [name for name in dict.fromkeys(genes) if name not in left_out]
        return learn_genes(tables, shared(tables, names, set()))
    return learn_block(tables, None, reading)


def learn(
    encoder: "Encoder", tables: Sequence[Table], labels: np.ndarray, reading: Reading
) -> State:
    first, genes = tables[0], matrix_names(tables[0])
    categorical, text, image = (
        [first.find(name) for name in names]
        for names in (encoder.categorical, encoder.text, encoder.image)
    )
    left_out = {""}  # a column with no name is the row number that pandas and R write
    for name in encoder.ignore:
        if genes and (found := genes.matches(str(name))):
            left_out.add(genes.names[found[0]])
        elif first.has(str(name)) or not any(table.has(str(name)) for table in tables):
            left_out.add(first.find(name))
    label = encoder.label
    if label is not None and (isinstance(label, int) or first.origin.numbered or first.has(label)):
        left_out.add(first.find(label))

    # Beside a matrix, the columns describe the rows, and only declared ones are features.
    declared = {*categorical, *text, *image}
    names = [leaf for n in first.columns if n not in left_out for leaf in first.leaves(n)]
    names = [n for n in names if n not in left_out and (n in declared or not first.vectors)]
    kinds = column_kinds(first, [name for name in names if name not in declared])
    useless = unused(tables if encoder.scale else tables[:1], kinds)
    kept = shared(tables, [name for name in names if name not in useless], declared)

    parts: list[AnyPart | None] = []
    if numeric := [name for name in kept if kinds.get(name) is Kind.NUMBER]:
        plain = PlainNumbers(names=numeric)
        parts.append(learn_numbers(tables, numeric, reading) if encoder.scale else plain)
    for name in sorted(kept, key=by_name) if encoder.scale else kept:
        if name in text:
            parts.append(learn_text(tables, name, encoder.embedder, labels))
        elif name in image:
            model = encoder.image_embedder or (None if text else encoder.embedder)
            parts.append(learn_images(first, name, model))
        elif kinds.get(name) is Kind.VECTOR:
            parts.append(learn_block(tables, name, reading))
        elif kinds.get(name) is Kind.NUMBER:
            continue
        elif encoder.scale:
            nominal = name in declared or pa.types.is_dictionary(first.array(name).type)
            parts.append(learn_categories(tables, name, nominal, encoder.keep_case))
        else:
            parts.append(learn_all_categories(tables, name))
    if first.vectors:
        parts.append(_matrix_part(tables, left_out, reading))
    if not (found_parts := [part for part in parts if part]):
        raise ValueError(f"{first.source} has no column to use as a feature.")
    shown = "," if any(table.origin.decimal == "," for table in tables) else None
    return State(
        parts=found_parts,
        columns=names,
        decimal=encoder.decimal or shown,  # type: ignore[arg-type]
        numbered_width=len(first.columns) if first.origin.numbered else None,
    )
