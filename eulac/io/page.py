"""The frame of a self-contained HTML page."""

import html

STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #222; background: #fff;
       max-width: 1400px; margin: 2em auto; padding: 0 1em }
h2 { margin-top: 2em; border-bottom: 1px solid #ddd }
nav a { margin-right: 1em }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums }
th, td { padding: .3em .7em; text-align: left }
thead, tbody { border-bottom: 1px solid #888 }
tbody tr:nth-child(even) { background: #f5f5f5 }
figure { margin: 2em 0 }
img, svg { max-width: 100% }
figcaption, .note { color: #555; font-size: 13px; margin: .3em 0 }
.wide, pre { overflow-x: auto }
"""


def page(title: str, body: list[str]) -> str:
    """``title`` is text; ``body`` is HTML."""
    title = html.escape(title)
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{title}</title><style>{STYLE}</style></head>\n<body><h1>{title}</h1>\n"
        + "\n".join(body)
        + "\n</body></html>\n"
    )
