"""What the site adds to the plain files: the API's docstrings, and the files that pages link to."""

import posixpath
import re
from importlib import import_module
from pathlib import Path
from typing import Any

from mkdocs.structure.files import File, Files

DOCS = Path(__file__).resolve().parent
LINK = re.compile(r"(?<=\]\()(?!https?:)[^)#]+")
SECTION = re.compile(r"^## (\S+)\n([^#]*)", re.M)


def _place(path: Path) -> str:
    if path.is_relative_to(DOCS):
        return path.relative_to(DOCS).as_posix()
    return f"repository/{path.relative_to(DOCS.parent).as_posix()}"


def on_files(files: Files, config: Any) -> Files:
    pages = [Path(str(page.abs_src_path)) for page in files.documentation_pages()]
    for page in pages:  # it grows
        for link in LINK.findall(page.read_text(encoding="utf-8")):
            target = (page.parent / link).resolve()
            if target.is_file() and not files.get_file_from_path(_place(target)):
                files.append(File(_place(target), None, config.site_dir, False))
                files.src_uris[_place(target)].abs_src_path = str(target)
                pages += [target] * (target.suffix == ".md")
    return files


def on_page_markdown(markdown: str, page: Any, **_: Any) -> str:
    folder, start = Path(page.file.abs_src_path).parent, posixpath.dirname(page.file.src_uri)

    def moved(link: re.Match) -> str:
        return posixpath.relpath(_place((folder / link[0]).resolve()), start or ".")

    def documented(section: re.Match) -> str:
        module, names = import_module(section[1]), re.findall(r"`(\w+)`", section[2])
        shown = ""
        for name in names:  # the packages load their names lazily, so each is named by its file
            if (home := getattr(getattr(module, name), "__module__", "")).startswith("eulac"):
                path = f"{home.replace('eulac.baselines', 'baselines')}.{name}"
                shown += f"\n::: {path}\n    options: {{heading: {name}, toc_label: {name}}}\n\n"
        return section[0] + shown

    markdown = LINK.sub(moved, markdown)
    return SECTION.sub(documented, markdown) if page.file.src_uri == "api.md" else markdown
