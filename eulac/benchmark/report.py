"""``report.html``: a whole run on one self-contained page."""

import base64
import json
from html import escape
from pathlib import Path

from ..io.atomic import write_text
from ..io.markup import Table
from ..io.page import page
from .figures import FIGURES
from .outputs import figure_names
from .store import read_provenance, read_trials, trials_of
from .tables import TABLES, failure_notes


def _figure(path: Path, caption: str) -> str:
    content = path.read_bytes()
    width = int.from_bytes(content[16:20]) * 2 // 3  # from the PNG header, at 100 dots an inch
    return (
        f'<figure><img alt="{escape(path.stem)}" width="{width}" '
        f'src="data:image/png;base64,{base64.b64encode(content).decode()}">'
        f"<figcaption>{escape(caption)}</figcaption></figure>"
    )


def write_report(folder: Path) -> None:
    trials = read_trials([folder / "trials.csv"])
    provenance = read_provenance(folder / "provenance.json")
    sections = [*(view["name"] for view in provenance["views"]), "Failures", "Provenance"]
    links = "".join(f'<a href="#{name}">{name}</a> ' for name in map(escape, sections))
    counts = ", ".join(f"{n:,} {status}" for status, n in trials["status"].value_counts().items())
    body = [f"<nav>{links}</nav>", f"<p>Fits: {counts}.</p>"]
    for view in provenance["views"]:
        body.append(f'<h2 id="{escape(view["name"])}">{escape(view["name"])}</h2>')
        if view["show"] in TABLES:
            body.append(TABLES[view["show"]](trials_of(trials, view), view)[1].html())
        for name, (_, caption) in zip(figure_names(view), FIGURES[view["show"]], strict=True):
            body.append(_figure(folder / "figures" / f"{name}.png", caption))

    failures = "".join(f"<li>{escape(note)}</li>" for note in failure_notes(trials))
    machine = f"{provenance['cpu']}, {provenance['cores']} cores, {provenance['system']}."
    details = {key: provenance[key] for key in ("data_sha256", "config")}
    body += [
        '<h2 id="Failures">Failures</h2>',
        f"<ul>{failures}</ul>" if failures else "<p>None.</p>",
        '<h2 id="Provenance">Provenance</h2>',
        Table(
            machine, ["Package", "Version"], list(map(list, provenance["versions"].items()))
        ).html(),
        "<details><summary>Checksums and configuration</summary>",
        f"<pre>{escape(json.dumps(details, indent=1, ensure_ascii=False))}</pre></details>",
    ]
    write_text(folder / "report.html", page(f"eulac: {provenance['config']['name']}", body))
