"""The keys of ``config.yaml`` that say where a data set's files are and how to read them."""

from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlparse

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from ..keys import digest
from ..paths import DOWNLOADS

FormatName = Literal[
    "delimited", "parquet", "libsvm", "npy", "npz", "jsonl", "xlsx", "h5ad", "arff",
    "idx", "cifar", "svhn", "rda", "gaussians", "images",
]  # fmt: skip


def _listed(value: Any) -> Any:
    """One value, or several in a string with commas, as a list."""
    if not isinstance(value, str):
        return [value] if isinstance(value, int) else value
    items = [item.strip() for item in value.split(",") if item.strip()]
    return [
        int(item) if len(items) > 1 and item.lstrip("-").isdecimal() else item for item in items
    ]


Columns = Annotated[list[int | str], BeforeValidator(_listed)]


class _Keys(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


def _given(keys: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value not in (None, "null")}


class DataFile(_Keys):
    path: str | None = Field(None, description="A local file.")
    urls: Annotated[list[str], BeforeValidator(_listed)] = Field([], description="Tried in order.")
    name: str | None = Field(None, description="Its path in the cache and the mirror.")
    member: str | None = Field(
        None, description="The file, or folder of images, to take from a zip."
    )
    sha256: str | None = Field(None, pattern="^[0-9a-fA-F]{64}$")
    md5: str | None = Field(None, pattern="^[0-9a-fA-F]{32}$")
    unverified: bool = Field(False, description="A wrong checksum is no error.")
    part: str | None = Field(None, description="Its name in a fixed split; by default, its own.")
    matrix: str | None = Field(None, description="The matrix to take, where it has several.")
    labels: str | None = Field(None, description="For rda, the vector of classes.")

    @model_validator(mode="before")
    @classmethod
    def _name_in_cache(cls, keys: Any) -> Any:
        if not isinstance(keys, dict):
            return keys
        keys = _given(keys)
        if isinstance(urls := _listed(keys.get("urls")), list) and urls:
            base = PurePosixPath(str(keys.get("member", urlparse(str(urls[0])).path))).name
            keys.setdefault("name", f"{digest(urls[0])}/{base}")
        return keys

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.path is not None) == bool(self.urls):
            raise ValueError("each file needs either a path or urls")
        cached = PurePosixPath(self.name or "")
        if self.urls and (cached.is_absolute() or ".." in cached.parts):
            raise ValueError(f"the name {cached} leads out of the cache")
        return self

    @property
    def location(self) -> Path:
        return Path(self.path) if self.path else DOWNLOADS / str(self.name)

    @property
    def part_name(self) -> str:
        return self.part or self.location.name


class DatasetEntry(_Keys):
    """``path``, ``url`` and ``sha256`` are short for one item of ``files``."""

    format: FormatName | None = Field(None, description="By default the content tells it.")
    files: list[DataFile] = Field([], description="Files whose rows are pooled.")
    label_column: int | str = Field(-1, description="A name, or a position from 0.")
    ignore_columns: Columns = []
    categorical_columns: Columns = []
    text_columns: Columns = Field([], description="Free text, which is embedded.")
    embedder: str = Field(
        "sentence-transformers/all-MiniLM-L6-v2",
        description="A model on the Hugging Face hub, a folder that holds one, or tfidf. "
        "For images the default is facebook/dinov2-small.",
    )
    part_column: int | str | None = Field(None, description="Each row's part in a fixed split.")
    scale: bool | None = Field(None, description="By default, all but embeddings and matrices.")
    header: bool | None = Field(None, description="By default the first rows tell it.")
    delimiter: str | None = Field(None, min_length=1, max_length=1)
    decimal: Literal[".", ","] | None = None
    encoding: str | None = None
    sheet: str | None = None
    matrix: str | None = Field(None, description="An obsm key or a layer, or a key of .npz.")
    means: list[list[float]] | None = Field(
        None, min_length=2, description="For gaussians, each class's mean."
    )

    @model_validator(mode="before")
    @classmethod
    def _one_file(cls, keys: Any) -> Any:
        if not isinstance(keys, dict):
            return keys
        keys = _given(keys)
        if keys.get("format") == "images":
            keys.setdefault("embedder", "facebook/dinov2-small")
        short = {key: keys.pop(key) for key in ("path", "url", "sha256") if key in keys}
        if "url" in short:
            short["urls"] = [short.pop("url")]
        return keys | {"files": [short, *keys.get("files", [])]} if short else keys

    @model_validator(mode="after")
    def _check_source(self) -> Self:
        if not (self.means if self.format == "gaussians" else self.files):
            raise ValueError(
                "needs means" if self.format == "gaussians" else "needs path, url or files"
            )
        if self.means and len(set(map(len, self.means))) > 1:
            raise ValueError("the means differ in length")
        return self

    @property
    def embeds(self) -> Literal["text", "images"] | None:
        """What a pretrained model must embed, which is also the extra that it needs."""
        if self.format == "images":
            return "images"
        return "text" if self.text_columns and self.embedder != "tfidf" else None

    def reading(self) -> dict[str, Any]:
        """The keys that the arrays depend on."""
        unread = {"files": {"__all__": {"urls", "unverified"}}}
        keys = self.model_dump(include=set(DatasetEntry.model_fields), exclude=unread)
        return keys if self.text_columns or self.embeds else keys | {"embedder": None}
