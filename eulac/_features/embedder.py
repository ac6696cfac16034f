"""What the embedders of text and of images share: loading, the fingerprint and the cache."""

import hashlib
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import Field
from tqdm import tqdm

from .._tables.limits import MOST_COLUMNS
from .._tables.notes import optional
from . import cache
from .checkpoint import fingerprint, local_folder
from .part import Embedding, Part

_models: dict[tuple[type, str | None], Any] = {}  # those loaded, by their fingerprint


@dataclass
class Embedder:
    """A model of the Hugging Face hub or in a folder, which is loaded only when the cache fails.

    A given ``fingerprint`` is the only one accepted. Otherwise the first use fills it in.
    """

    name: str
    revision: str | None = None
    fingerprint: str | None = None
    offline: bool = False

    EXTRA: ClassVar[str]
    MODULES: ClassVar[tuple[str, ...]]  # which the extra brings
    UNIT: ClassVar[str]
    BATCH: ClassVar[int]  # items between two writes to the cache

    @classmethod
    def named(cls, name: str | Path, offline: bool = False) -> Self:
        """From what a user wrote: a folder, or a name with an optional ``@revision``."""
        if Path(name).is_dir():
            return cls(str(Path(name).resolve()))
        model, _, revision = str(name).partition("@")
        return cls(model, revision or None, offline=offline)

    @classmethod
    def is_installed(cls) -> bool:
        return all(map(find_spec, cls.MODULES))

    def check(self) -> None:
        """Raise unless it can be had, and has any given fingerprint."""
        if self.fingerprint is None or self._local()[1] != self.fingerprint:
            self._model()

    def _hub_cache(self) -> str | None:
        """The loader's folder of downloads, if it is not the hub's own."""
        return None

    def _load(self, **options: Any) -> Any:
        raise NotImplementedError

    def _run(self, model: Any, items: Sequence[Any]) -> np.ndarray:
        raise NotImplementedError

    def _rows(self, items: Sequence[Any], contents: Sequence[bytes], recipe: str) -> np.ndarray:
        """``recipe`` names all else that a row depends on, besides the model and the content."""

        def keyed(model: str | None) -> list[bytes]:
            start = repr((model, recipe)).encode()
            return [hashlib.sha256(start + content).digest() for content in contents]

        # Only a model that loaded has rows in the cache, so an incomplete one meets the loader.
        revision, found = self._local()
        keys = keyed(found)
        rows = cache.recall([*set(keys)]) if self.fingerprint in (None, found) else {}
        if len(rows) == len(set(keys)):
            self.revision, self.fingerprint = revision, found
        else:
            model = self._model()
            if self.fingerprint != found:
                keys = keyed(self.fingerprint)
                rows = cache.recall([*set(keys)])
            new = {key: item for key, item in zip(keys, items, strict=True) if key not in rows}
            rows |= self._computed(model, new)
        return np.array([rows[key] for key in keys], np.float32)

    def _computed(self, model: Any, items: dict[bytes, Any]) -> dict[bytes, np.ndarray]:
        keys, rows = list(items), dict[bytes, np.ndarray]()
        quiet = not sys.stderr.isatty()
        with tqdm(None, "Embedding", len(keys), False, unit=self.UNIT, disable=quiet) as bar:
            for start in range(0, len(keys), self.BATCH):
                batch = keys[start : start + self.BATCH]
                values = self._run(model, [items[key] for key in batch])
                if not np.isfinite(values).all():
                    raise ValueError(f"the embedder {self.name} gives missing or infinite numbers.")
                cache.keep(computed := dict(zip(batch, values, strict=True)))
                rows |= computed
                bar.update(len(batch))
        return rows

    def _local(self) -> tuple[str | None, str | None]:
        """The commit and the fingerprint of what this machine has under the name."""
        if not self.is_installed():
            raise ValueError(f"the embedder {self.name} needs `pip install 'eulac[{self.EXTRA}]'`.")
        if (folder := local_folder(self.name, self.revision, self._hub_cache())) is None:
            return self.revision, None
        return None if Path(self.name).is_dir() else folder.name, fingerprint(folder)

    def _model(self) -> Any:
        revision, found = self._local()
        if Path(self.name).is_absolute():
            self._check(found)
        if (model := _models.get((type(self), found))) is None:
            try:
                with _quiet(self.EXTRA):
                    # Given a commit, the loader asks the hub only for the files that it lacks.
                    model = self._load(
                        revision=revision, trust_remote_code=False, local_files_only=self.offline
                    )
            except Exception as error:  # the hub's client, torch and transformers have their own
                raise ValueError(
                    f"the embedder {self.name!r} cannot be loaded "
                    f"({' '.join(str(error).split())[:300]}). Name a model on the Hugging Face "
                    "hub, or a folder that holds one."
                ) from None
            revision, found = self._local()
            _models[type(self), found] = model
        self._check(found)
        self.revision, self.fingerprint = revision, found
        return model

    def _check(self, found: str | None) -> None:
        remedy = "Name a copy of that one with --embedder, or fit again."
        if found is None:
            known = f" The model was fitted with it. {remedy}" if self.fingerprint else ""
            raise ValueError(f"the embedder {self.name} is not on this machine.{known}")
        if self.fingerprint not in (None, found):
            raise ValueError(
                f"{self.name} is not the embedder that the model was fitted with: its fingerprint "
                f"is {found[:12]}, not {str(self.fingerprint)[:12]}. {remedy}"
            )


@contextmanager
def _quiet(extra: str) -> Iterator[None]:
    """Without the loader's tables of unused weights. A download still shows its progress."""
    logging = optional("transformers.utils.logging", extra, "An embedder")
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    if not sys.stderr.isatty():
        logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)


class Embedded(Part):
    """A column that a pretrained model turns into unit vectors."""

    name: str
    model: str
    width: Annotated[int, Field(gt=0, le=MOST_COLUMNS)]
    revision: Annotated[str, Field(pattern=r"^\w+$")] | None = None  # the hub's commit
    fingerprint: str | None = None  # none before version 3 of the model file
    reason: str = ""  # why it was chosen, if the user named none

    def columns(self) -> list[str]:
        return [self.name]

    def features(self) -> list[tuple[str, str]]:
        return [(self.name, f"{self.name}[{at}]") for at in range(self.width)]

    def embedder(self) -> Embedder:
        raise NotImplementedError

    def embedding(self) -> Embedding:
        return Embedding(self.name, self.model, self.fingerprint, self.reason)

    def move(self, name: str) -> None:
        moved = replace(self.embedder().named(name), fingerprint=self.fingerprint)
        moved.check()
        self.model, self.revision = moved.name, moved.revision

    def _checked(self, values: np.ndarray) -> np.ndarray:
        if values.shape[1] != self.width:
            raise ValueError(
                f"{self.model} now gives {values.shape[1]} numbers for a row, not {self.width}."
            )
        return values
