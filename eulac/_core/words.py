"""Splitting text of any script into words, and into the pieces that TF-IDF counts."""

import unicodedata
from collections.abc import Iterator

import regex

# Unicode's classes for line breaks tell which scripts leave no spaces: Chinese and Japanese (ID,
# CJ), and Thai, Lao, Khmer and Burmese (SA).
UNSPACED = r"[\w&&[\p{lb=ID}\p{lb=CJ}\p{lb=SA}]]"
SINGLE = r"[\p{Ideographic}\p{Extended_Pictographic}]"  # one character has a meaning
# Unlike that of `re`, this \w takes in combining marks, such as Hindi's vowels.
_RUNS = regex.compile(
    rf"({UNSPACED}+)|((?=\p{{Extended_Pictographic}})\X)|([\w--{UNSPACED}]+)", regex.V1
)
_UNSPACED, _SINGLE = regex.compile(UNSPACED, regex.V1), regex.compile(SINGLE)
_GRAPHEME = regex.compile(r"\X")
PIECE_LENGTHS = (2, 3, 4)
LONGEST_UNSPACED_WORD = 8


def _runs(text: str) -> list[tuple[str, str, str]]:
    """Each is a run of an unspaced script, an emoji or a word; the other two are empty."""
    return _RUNS.findall(unicodedata.normalize("NFKC", text).lower())


def is_unspaced(word: str) -> bool:
    return bool(_UNSPACED.match(word))


def words(text: str) -> Iterator[str]:
    """Words and emoji. Where no spaces part the words, every short stretch that may be one.

    >>> list(words("A parcel 📦 की जानकारी 天气好"))
    ['parcel', '📦', 'की', 'जानकारी', '天气', '气好', '天气好']
    """
    for unspaced, emoji, word in _runs(text):
        if emoji or len(word) > 1:
            yield emoji or word
        letters = _GRAPHEME.findall(unspaced)
        for length in range(min(2, len(letters)) or 1, LONGEST_UNSPACED_WORD + 1):
            for start in range(len(letters) - length + 1):
                yield "".join(letters[start : start + length])


def runs(text: str) -> list[str]:
    """Emoji, runs of unspaced scripts, and words with a space at each end."""
    return [unspaced or emoji or f" {word} " for unspaced, emoji, word in _runs(text)]


def pieces(run: str) -> Iterator[str]:
    """A run's character n-grams, which need no dictionary and see through endings.

    >>> [list(pieces(run)) for run in runs("Go! 天气好")]
    [[' g', 'go', 'o ', ' go', 'go ', ' go '], ['天', '气', '好', '天气', '气好']]
    """
    yield from (singles := _SINGLE.findall(run))
    for length in PIECE_LENGTHS[:1] if singles else PIECE_LENGTHS:
        yield from (run[at : at + length] for at in range(len(run) - length + 1))
