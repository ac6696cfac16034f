"""One table, written as Markdown, LaTeX, HTML or plain text, with every name kept as text."""

import html
import re
from dataclasses import dataclass, field

LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},  # else they join a preceding \\
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "\n": " ",
    **{
        symbol: f"$\\{name}$"
        for symbol, name in zip(
            "±•◦†‡θλγα",
            ["pm", "bullet", "circ", "dagger", "ddagger", "theta", "lambda", "gamma", "alpha"],
            strict=True,
        )
    },
}


class Bold(str):
    """A cell that is set in bold."""


@dataclass
class Table:
    caption: str
    header: list[str]
    body: list[list[str]]
    footer: list[list[str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def markdown(self) -> str:
        def escape(text: str) -> str:
            escaped = re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", text).replace("\n", " ")
            return f"**{escaped}**" if isinstance(text, Bold) else escaped

        rule = ["---", *["---:"] * (len(self.header) - 1)]
        rows = [self.header, rule, *self.body, *self.footer]
        lines = [f"| {' | '.join(map(escape, row))} |" for row in rows]
        return (
            "\n\n".join([escape(self.caption), "\n".join(lines), *map(escape, self.notes)]) + "\n"
        )

    def latex(self) -> str:
        def escape(text: str) -> str:
            escaped = text.translate(str.maketrans(LATEX))
            return f"\\textbf{{{escaped}}}" if isinstance(text, Bold) else escaped

        def lines(rows: list[list[str]]) -> list[str]:
            return [" & ".join(map(escape, row)) + r" \\" for row in rows]

        return "\n".join(
            [
                r"% Needs \usepackage{booktabs,graphicx}",
                r"\begin{table}",
                r"\centering",
                f"\\caption{{{escape(self.caption)}}}",
                r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
                f"\\begin{{tabular}}{{l{'c' * (len(self.header) - 1)}}}",
                r"\toprule",
                *lines([self.header]),
                r"\midrule",
                *lines(self.body),
                *([r"\midrule", *lines(self.footer)] if self.footer else []),
                r"\bottomrule",
                r"\end{tabular}}",
                r"\par\smallskip\footnotesize\raggedright",
                *(f"{escape(note)}\\par" for note in self.notes),
                "\\end{table}\n",
            ]
        )

    def html(self) -> str:
        def cell(text: str, tag: str) -> str:
            content = f"<b>{html.escape(text)}</b>" if isinstance(text, Bold) else html.escape(text)
            return f"<{tag}>{content}</{tag}>"

        def section(name: str, rows: list[list[str]], tag: str) -> str:
            content = "".join(f"<tr>{''.join(cell(c, tag) for c in row)}</tr>" for row in rows)
            return f"<{name}>{content}</{name}>"

        return (
            f'<p>{html.escape(self.caption)}</p><div class="wide"><table>'
            + section("thead", [self.header], "th")
            + section("tbody", self.body, "td")
            + section("tfoot", self.footer, "td")
            + "</table></div>"
            + "".join(f'<p class="note">{html.escape(note)}</p>' for note in self.notes)
        )

    def text(self) -> str:
        rows = [self.header, *self.body, *self.footer]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        return "\n".join([self.caption, "", *lines, "", *self.notes]).rstrip()
