"""The limits that docs/files.md states, and the size of a block."""

MOST_COLUMNS = 200_000
MOST_CELL_CHARACTERS = 10_000_000
MOST_LINE_CHARACTERS = 20_000_000
MOST_EMPTY_LINES = 2_000_000  # in a row; a spreadsheet may save a million below its table
MOST_JSON_DEPTH = 32
MOST_SPARSE_INDEX = 2**31 - 1
MOST_SHEET_ROWS, MOST_SHEET_COLUMNS, MOST_SHEET_CHARACTERS = 1_048_576, 16_384, 32_767  # Excel's

# Of the formats that are read whole.
MOST_NPZ_BYTES, MOST_WORKBOOK_BYTES, MOST_JSON_CHARACTERS = 16 * 10**9, 10**9, 200_000_000
MOST_SHEET_CELLS = 20_000_000

MOST_PIXELS, MOST_IMAGE_BYTES, MOST_ASPECT_RATIO = 120_000_000, 10**9, 100

BLOCK_ROWS, BLOCK_CELLS, BLOCK_BYTES = 65_536, 8_000_000, 128_000_000
PIECE_ROWS = 250_000  # at least, in a cluster's task, where a Parquet file has so many


def block_rows(width: int) -> int:
    return max(1, min(BLOCK_ROWS, BLOCK_CELLS // max(1, width)))


def check_width(width: int, source: str) -> None:
    if width > MOST_COLUMNS:
        raise ValueError(
            f"{source} has {width:,} columns, and the limit is {MOST_COLUMNS:,}. Wider data must "
            "be sparse, as .npz or LIBSVM."
        )
