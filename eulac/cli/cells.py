"""From a column of cells to numbers, categories or labels."""

import numpy as np
import pandas as pd

from ..io.delimited import fold

MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-", "<na>", "nat"}
GROUPED = r"[+-]?[1-9]\d{0,2}(?:MARK\d{3})+"  # 1,234 or 1.234.567


def _text(column: pd.Series) -> pd.Series:
    return (
        column.astype(object).where(column.notna(), "").astype(str).str.strip().str.normalize("NFC")
    )


def _present(column: pd.Series) -> pd.Series:
    text = _text(column)
    return text[~text.str.casefold().isin(MISSING)].str.normalize("NFKC").str.replace("−", "-")


def _where(source: str, column: pd.Series, row: object) -> str:
    return f"{source}, line {row}, column {column.name!r}"


def looks_numeric(column: pd.Series) -> bool:
    """Whether most cells are numbers, so that the others are slips and not categories."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return False
    sample = _present(column.iloc[:: max(1, len(column) // 200)])
    numeric = sample.str.fullmatch(r"[(+$€£-]*\s?[\d.,' ]*\d[.,]?(?:[eE][+-]?\d+)?\s?[%)€-]?")
    return pd.api.types.is_numeric_dtype(column) or sample.empty or bool(numeric.mean() > 0.5)


def _decimal_mark(text: pd.Series, source: str) -> str:
    commas = text[text.str.contains(",", regex=False)]
    if commas.empty or commas.str.fullmatch(GROUPED.replace("MARK", ",") + r"\.\d*").any():
        return "."
    if commas.str.fullmatch(GROUPED.replace("MARK", ",")).all():
        raise ValueError(
            f"{_where(source, text, commas.index[0])}: the comma in {commas.iloc[0]!r} may mark "
            "decimals or thousands. Set the option 'decimal' to ',' or '.'."
        )
    return ","


def numbers(column: pd.Series, source: str, decimal: str | None = None) -> np.ndarray:
    """Floats, with NaN for missing cells."""
    try:
        if decimal == "," and not pd.api.types.is_numeric_dtype(column):
            raise ValueError
        values = column.to_numpy(dtype=float)
    except (ValueError, TypeError):
        original = _present(column)
        mark = decimal or _decimal_mark(original, source)
        group = {",": ".", ".": ","}[mark]
        grouped = original.str.fullmatch(
            GROUPED.replace("MARK", f"[{group}]") + rf"(?:[{mark}]\d*)?"
        )
        text = original.where(~grouped, original.str.replace(group, "", regex=False))
        parsed = pd.to_numeric(text.str.replace(mark, ".", regex=False), errors="coerce")
        if parsed.isna().any():
            row = parsed.isna().idxmax()
            raise ValueError(
                f"{_where(source, column, row)}: {original[row]!r} is not a number. Correct it, "
                "or declare the column categorical or ignored."
            ) from None
        values = parsed.reindex(column.index).to_numpy(dtype=float)
    if np.isinf(values).any():
        raise ValueError(f"{_where(source, column, column.index[np.isinf(values)][0])}: infinite.")
    return values


def labels(column: pd.Series) -> np.ndarray:
    """Text with "" for an empty cell, and one spelling for 6 and 6.0000."""
    return _text(column).str.replace(r"^\+?(-?\d+)(?:[.,]0*)?$", r"\1", regex=True).to_numpy(object)


def categories(column: pd.Series) -> np.ndarray:
    """As ``labels``, but whatever the case, a final full stop or a missing cell's spelling."""
    return np.array(
        ["" if c in MISSING else c.rstrip(".") for c in map(fold, labels(column))], dtype=object
    )
