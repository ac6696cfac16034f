"""The front end and its content as one HTML text, which loads nothing else."""

import base64
import hashlib
import json
from importlib.resources import files
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

START = 'import "page/main.js";'


def _digest(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


def page(content: dict[str, Any] | None) -> str:
    """Without ``content``, the page asks its server for it."""
    # A browser loads no module from a file on disk, so an import map carries each one's source.
    modules = {
        f"page/{own.name}": f"data:text/javascript;charset=utf-8,{quote(own.read_bytes(), ' ')}"
        for own in sorted((files(__package__) / "static").iterdir(), key=lambda own: own.name)
        if own.name.endswith(".js")
    }
    imports, server = json.dumps({"imports": modules}), "'none'" if content else "'self'"
    policy = (
        f"default-src 'none'; script-src {_digest(imports)} {_digest(START)} data:; "
        f"style-src 'unsafe-inline'; img-src data:{'' if content else ' ' + server}; "
        f"connect-src {server}; base-uri 'none'; form-action 'none'"
    )
    environment = Environment(
        loader=PackageLoader(__package__, "static"), autoescape=True, undefined=StrictUndefined
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    template = environment.get_template("page.html")
    return template.render(content=content, policy=policy, imports=imports, start=START)
