"""A table as LaTeX that is pure ASCII, so that any engine and font encoding can set it."""

import textwrap
import unicodedata
from collections.abc import Iterable

from ..._tables.markup import Bold, Table

LINE, HEADING = 90, 13  # in characters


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


def _headings(header: list[str]) -> str:
    """Long ones are broken, so that a wide table need not shrink as much."""
    if len("  ".join(header)) <= LINE:
        return " & ".join(map(escape, header))
    broken = (textwrap.wrap(text, HEADING, break_long_words=False) for text in header)
    stacks = (r"\\".join(map(escape, lines)) for lines in broken)
    return " & ".join(f"\\shortstack{{{stack}}}" for stack in stacks)


def latex(table: Table, label: str, stubs: int, wide: bool, comments: Iterable[str] = ()) -> str:
    def lines(rows: list[list[str]]) -> list[str]:
        return [" & ".join(map(escape, row)) + r" \\" for row in rows]

    environment = "table*" if wide else "table"
    return "\n".join(
        [
            r"% Needs \usepackage{booktabs,graphicx}",
            *(f"% {escape(comment)}" for comment in comments),
            f"\\begin{{{environment}}}",
            r"\centering",
            f"\\caption{{{escape(table.caption)}}}",
            f"\\label{{{label}}}",
            r"\smallskip",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            f"\\begin{{tabular}}{{{'l' * stubs}{'c' * (len(table.header) - stubs)}}}",
            r"\toprule",
            _headings(table.header) + r" \\",
            r"\midrule",
            *lines(table.body),
            *([r"\midrule", *lines(table.footer)] if table.footer else []),
            r"\bottomrule",
            r"\end{tabular}}",
            r"\par\smallskip\footnotesize\raggedright",
            *(f"{escape(note)}\\par" for note in table.notes),
            f"\\end{{{environment}}}\n",
        ]
    )
