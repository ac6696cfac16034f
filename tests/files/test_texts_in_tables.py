"""Sentences in delimited text and JSON stay whole."""

import json
from pathlib import Path

import pandas as pd
import pytest

from eulac._tables import RowWriter, read_table

MESSAGES = ["where is my card", "how do i change my pin", "it is late", "thanks", "what a day"] * 6


@pytest.mark.parametrize("title", ["", "Messages of May\n"])
@pytest.mark.parametrize(
    "odd", ["send a text to my dad", "text", "well, text, please", "text; then call", "a | text"]
)
@pytest.mark.parametrize("expect", [["text"], ["text", "dad"]])
@pytest.mark.filterwarnings("ignore::eulac._tables.InputWarning")
def test_one_column_of_messages_is_never_split(odd, title, expect):
    messages = [*MESSAGES[:7], odd, *MESSAGES]
    Path("rows").write_text(title + "\n".join(["text", *messages]) + "\n")
    assert read_table("rows", expect).cells.to_pydict() == {"text": messages}


@pytest.mark.parametrize("mark", "\t,;")
def test_quotes_that_do_not_enclose_a_cell_are_text(mark):
    lines = ["a|b", '"Hi" she said|"no" more', '|"5"" wide" x', '"a ""b"""|"c" ', 'd "e"|"|"']
    Path("rows").write_text("\n".join(lines).replace("|", mark))
    assert read_table("rows", ["a", "b"]).cells.to_pydict() == {
        "a": ['"Hi" she said', "", 'a "b"', 'd "e"'],
        "b": ['"no" more', '"5"" wide" x', "c ", mark],
    }


def test_half_of_a_character_does_not_cost_the_file():
    texts = ["whole 😀", "cut \ud83d"]
    Path("rows").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    with pytest.warns(UserWarning, match="half of a character"):
        assert read_table("rows").array("text").to_pylist() == ["whole 😀", "cut \ufffd"]
    frame = pd.DataFrame({"text": texts}, dtype=object)
    assert read_table(frame).array("text").to_pylist() == ["whole 😀", "cut \ufffd"]


@pytest.mark.parametrize("value", [{}, {"inner": {}}, [{}]])
def test_an_object_that_is_always_empty_can_be_written(value):
    Path("rows").write_text(2 * (json.dumps({"a": 1, "meta": value}) + "\n"))
    for source, target in ("rows", "out.parquet"), ("out.parquet", "out.jsonl"):
        with RowWriter(target) as writer:
            writer.write(read_table(source), {})
    assert Path("out.jsonl").read_text() == Path("rows").read_text()
