"""ARFF as Weka and people write it."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.io.arff import loadarff

from eulac._features import Encoder
from eulac._tables import read_labels, read_table
from eulac._tables.cells import texts

from .weekly import BATCH, FORTY, LABELLED, fit, predict, refusal

HEAD = """% A comment, with a comma
@RELATION\tmy rows
@attribute 'leaf size'\tinteger
@Attribute doors{2, 4,'5 or more'} % nominal, though it spells numbers
@attribute remark string
@attribute day date "yyyy-MM-dd"
@attribute class {ash,"birch, white"}

@data
"""


def _read(rows, head=HEAD):
    Path("rows").write_bytes((head + rows).replace("\n", "\r\n").encode())
    return read_table("rows")


def test_types_gaps_quotes_and_sparse_rows():
    table = _read(
        "1.5, 4, 'it\\'s 100%', 2024-01-31, ash\n% between\n\n"
        "?,'5 or more',?,?,'birch, white'\n"
        "{2 '?', 3 2024-02-01}\n"
    )
    assert table.columns == ["leaf size", "doors", "remark", "day", "class"]
    assert table.cells.to_pydict() == {
        "leaf size": [1.5, None, 0],
        "doors": ["4", "5 or more", "2"],  # a sparse row leaves out the first value
        "remark": ["it's 100%", None, "?"],
        "day": ["2024-01-31", None, "2024-02-01"],
        "class": ["ash", "birch, white", "ash"],
    }
    assert table.lines.tolist() == [10, 13, 14] and table.default_label == "class"


def test_nominal_numbers_are_categories_however_few_the_rows():
    values = list(map(str, range(12)))
    head = f"@relation r\n@attribute x {{{','.join(values)}}}\n@data\n"
    assert Encoder().fit(_read("\n".join(values), head)).n_features_out_ == 12


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,2,a,?", "does not have the 5 attributes"),
        ("{7 1}", "does not have the 5 attributes"),
        ("1,3,a,?,ash", "not among those"),
        ("50%,2,a,?,ash", "no number"),
        ("1,2,'open,?,ash", "a quote"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(row, cause):
    with pytest.raises(ValueError, match=f"rows, line 11 is not ARFF: .*{cause}"):
        _read(f"1,2,a,?,ash\n{row}\n1,2,a,?,ash\n")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("remark string", "remark relational", "line 5 .*a name and a type"),
        ("remark string", "doors string", "line 5 .*two attributes"),
        ("@data", "", "line 10 .*before @data"),
    ],
)
def test_a_bad_declaration_is_refused_with_its_line(old, new, cause):
    with pytest.raises(ValueError, match=cause):
        _read("1,2,a,?,ash\n", HEAD.replace(old, new))


def test_the_command_takes_the_last_attribute_for_the_class():
    head = "@relation r\n@attribute a real\n@attribute b real\n@attribute kind {ash,birch,cedar}\n"
    for name, frame in ("known.arff", LABELLED), ("new.arff", BATCH.assign(kind="?")):
        Path(name).write_text(f"{head}@data\n{frame.to_csv(index=False, header=False)}")
    assert fit("known.arff", "new.arff", label=None).new_rows == FORTY
    assert predict("new.arff").right
    assert "no column 'knid'" in refusal("scan", "known.arff", "new.arff", "--label", "knid")


@pytest.mark.parametrize("name", ["annealing", "car-evaluation", "yeast"])
def test_published_tables_are_read_as_scipy_reads_them(name):
    path = Path(os.environ.get("EULAC_DATA_MIRROR", ""), "tables", f"{name}.arff")
    if not path.exists():
        pytest.skip("needs the folder EULAC_DATA_MIRROR")
    table, expected = read_table(path), pd.DataFrame(loadarff(path)[0])
    for column, values in expected.items():
        if values.dtype == object:
            assert np.array_equal(texts(table, column), values.str.decode("ascii").str.strip("'"))
        else:
            assert np.array_equal(table.column(column), values)
    assert len(set(read_labels(table, table.default_label))) > 3
