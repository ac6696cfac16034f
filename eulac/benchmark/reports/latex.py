"""A table as LaTeX that is pure ASCII, so that any engine and font encoding can set it."""

import math
import unicodedata
from collections.abc import Iterator
from itertools import pairwise, zip_longest

from ..._tables.markup import Bold, Table
from .layout import LEADING, Cell, Panel, lay_out


def _pairs(characters: str, names: str) -> dict[str, str]:
    return dict(zip(characters, names.split(), strict=True))


COMMANDS = _pairs(
    "\\~^<>|§¶…ßøØłŁæÆœŒıåÅ£©",
    "textbackslash textasciitilde textasciicircum textless textgreater textbar S P dots "
    "ss o O l L ae AE oe OE i aa AA pounds copyright",
)
MATHS = _pairs(
    "αβγδεζηθικλμνξπρςστυφχψωϵϑϕΓΔΘΛΞΠΣΥΦΨΩµ",
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho varsigma "
    "sigma tau upsilon varphi chi psi omega epsilon vartheta phi Gamma Delta Theta Lambda Xi Pi "
    "Sigma Upsilon Phi Psi Omega mu",
) | _pairs(
    "±∓•◦†‡≤≥≠≈≡∼∝×÷·√∞∑∏∫∂∇∈∉⊂⊆∪∩∅→←↔↑↓⇒ℓ‖⊕⊗★¬",
    "pm mp bullet circ dagger ddagger leq geq neq approx equiv sim propto times div cdot surd "
    "infty sum prod int partial nabla in notin subset subseteq cup cap emptyset rightarrow "
    "leftarrow leftrightarrow uparrow downarrow Rightarrow ell Vert oplus otimes star neg",
)
ACCENTS = _pairs(
    "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
    "` ' ^ ~ = u . \" r H v c",
)
SPELLINGS = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},  # else they join a preceding \\
    **{character: f"\\{name}{{}}" for character, name in COMMANDS.items()},
    **{character: f"$\\{name}$" for character, name in MATHS.items()},
    **_pairs("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "A B E Z H I K M N O P T X o"),
    **_pairs('–—−‘’“”"`°⁄', "-- --- $-$ ` ' `` '' '' {`} $^\\circ$ /"),
}


def _spell(character: str) -> str:
    if character in SPELLINGS:
        return SPELLINGS[character]
    if character.isspace():
        return " "
    if character.isascii() and character.isprintable():
        return character
    plain = unicodedata.normalize("NFKD", character)
    base, rest = plain[0], plain[1:]
    if rest and all(mark in ACCENTS for mark in rest):
        text = _spell(base)
        for mark in rest:
            text = f"\\{ACCENTS[mark]}{{{text}}}"
        return text
    if plain != character:  # a ligature, a fraction, a raised or lowered digit
        kind = unicodedata.decomposition(character).split()[:1]
        level = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}.get("".join(kind), "")
        return f"{level}{{{''.join(map(_spell, plain))}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"  # the standard fonts have no such glyph


def escape(text: str) -> str:
    escaped = "".join(map(_spell, unicodedata.normalize("NFC", text)))
    return f"\\textbf{{{escaped}}}" if isinstance(text, Bold) else escaped


def _stack(cell: Cell, align: str) -> str:
    if len(cell.lines) == 1:
        return escape(cell.lines[0])
    lines = r"\\".join(map(escape, cell.lines))
    return rf"\begin{{tabular}}[b]{{@{{}}{align}@{{}}}}{lines}\end{{tabular}}"


def _row(cells: list[Cell]) -> Iterator[str]:
    """A line of the source for each line of type."""
    for at, texts in enumerate(zip_longest(*(cell.lines for cell in cells), fillvalue="")):
        marks = [rf"\rlap{{\,{escape(c.marks)}}}" if c.marks and not at else "" for c in cells]
        yield " & ".join(escape(t) + mark for t, mark in zip(texts, marks, strict=True)) + r" \\"


def _rows(rows: list[list[Cell]], stubs: int) -> Iterator[str]:
    """Of two columns of names, the first is given once for each run of rows."""
    for before, row in pairwise([list[Cell](), *rows]):
        goes_on = bool(before) and stubs > 1 and before[0] == row[0]
        if before and stubs > 1 and not goes_on:
            yield r"\addlinespace"
        elif before and max(len(cell.lines) for cell in before) > 1:
            yield r"\addlinespace[2pt]"
        yield from _row([Cell([""]), *row[1:]] if goes_on else row)


def _tabular(panel: Panel, stubs: int) -> list[str]:
    aligns = "l" * stubs + "r" * (len(panel.header) - stubs)
    return [
        rf"\setlength{{\tabcolsep}}{{{math.floor(5 * panel.gap) / 10}pt}}",
        # Only a line that is narrower than the table's `width` makes this shrink it.
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{@{{}}{aligns}@{{\hspace{{2\tabcolsep}}}}}}",
        r"\toprule",
        " & ".join(map(_stack, panel.header, aligns)) + r" \\",
        r"\midrule",
        *_rows(panel.body, stubs),
        *([r"\midrule", *_rows(panel.footer, stubs)] if panel.footer else []),
        r"\bottomrule",
        r"\end{tabular}}\par\medskip",
    ]


def _type_size(points: int) -> str:
    return rf"\fontsize{{{points}}}{{{points * LEADING:g}}}\selectfont"


def latex(table: Table, label: str, stubs: int, wide: bool, inches: float) -> str:
    layout, environment = lay_out(table, stubs, inches), "table*" if wide else "table"
    lines = [r"% Needs \usepackage{booktabs,graphicx}"]
    for page in layout.pages:
        lines += [rf"\begin{{{environment}}}[tp]", r"\centering"]
        if page is layout.pages[0]:
            lines += [rf"\caption{{{escape(table.caption)}}}", rf"\label{{{label}}}"]
        else:
            lines += [r"\addtocounter{table}{-1}", r"\caption{Continued.}"]
        lines += [r"\smallskip", _type_size(layout.size)]
        lines += [line for panel in page for line in _tabular(panel, stubs)]
        if page is layout.pages[-1]:
            lines += [_type_size(8) + r"\raggedright", *(rf"{escape(n)}\par" for n in table.notes)]
        lines.append(rf"\end{{{environment}}}")
    return "\n".join(lines) + "\n"
