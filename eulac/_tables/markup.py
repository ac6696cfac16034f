"""One table, written as Markdown or plain text, with every name kept as text."""

import re
from dataclasses import dataclass, field


class Bold(str):
    """A cell that is set in bold."""


def markdown_text(text: str) -> str:
    escaped = re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", text).replace("\n", " ")
    return f"**{escaped}**" if isinstance(text, Bold) else escaped


@dataclass
class Table:
    caption: str
    header: list[str]
    body: list[list[str]]
    footer: list[list[str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def markdown(self) -> str:
        rule = ["---", *["---:"] * (len(self.header) - 1)]
        rows = [self.header, rule, *self.body, *self.footer]
        lines = [f"| {' | '.join(map(markdown_text, row))} |" for row in rows]
        caption, *notes = map(markdown_text, [self.caption, *self.notes])
        return "\n\n".join([caption, "\n".join(lines), *notes]) + "\n"

    def text(self) -> str:
        rows = [self.header, *self.body, *self.footer]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        return "\n".join([self.caption, "", *lines, "", *self.notes]).rstrip()
