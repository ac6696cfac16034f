"""The report: one page that works offline."""

from dataclasses import asdict

from jinja2 import Environment, PackageLoader, StrictUndefined

from .._scan import wording
from .._scan.findings import Findings
from .map import Map, draw

__all__ = ["draw", "page"]

# Far apart in hue, and stronger than any known class's colour.
GROUP_COLOURS = [
    *("#d9480f", "#7048e8", "#0b8a6b", "#c2255c", "#1864ab"),
    *("#b57d00", "#5c940d", "#9c36b5", "#0c8599", "#7f4f24"),
]


def page(found: Findings, points: Map) -> str:
    environment = Environment(
        loader=PackageLoader(__name__, ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": wording.percent, "count": "{:,}".format}
    colours = [GROUP_COLOURS[group.group % len(GROUP_COLOURS)] for group in found.groups]
    data = asdict(points) | {"colours": colours, "classes": [c.name for c in found.classes]}
    return environment.get_template("report.html").render(
        found=found, say=wording, colours=colours, map=data
    )
