"""A column of image files as the embeddings of a vision model."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from joblib import Parallel, delayed
from sklearn.preprocessing import normalize

from .._tables.table import Table
from .audit import Suspicion
from .embedder import Embedded, Embedder
from .images import ImageError, content, decode, faults, image_paths
from .part import Reading

DEFAULT = "facebook/dinov2-small"
NAMED_IMAGES = 10
BROKEN = Suspicion(
    "In {source}, {rows} image(s) cannot be read, and get no answer: {detail}.", doubt_above=0.1
)


def _naming(function: Any, path: Path) -> Any:
    try:
        return function(path)
    except ImageError as error:
        raise ValueError(f"the image {path} cannot be read ({error}).") from None


@dataclass
class ImageEmbedder(Embedder):
    EXTRA, MODULES, UNIT, BATCH = "images", ("transformers", "torch", "PIL"), " images", 16

    def embed(self, paths: Sequence[Path]) -> np.ndarray:
        """A float32 row of length 1 for each file."""
        return self._rows(paths, [_naming(content, path) for path in paths], "image 1")

    def _load(self, **options: Any) -> Any:
        import torch
        from transformers import AutoImageProcessor, AutoModel

        # With Pillow, so that the vectors do not depend on whether torchvision is installed.
        processor = AutoImageProcessor.from_pretrained(self.name, backend="pil", **options)
        network, loading = AutoModel.from_pretrained(
            self.name, dtype=torch.float32, output_loading_info=True, **options
        )
        # A classifier's checkpoint has no pooler, and the library fills in a random one.
        missing = sorted(k for k in loading["missing_keys"] if not k.endswith("batches_tracked"))
        if lost := [key for key in missing if not key.startswith("pooler.")]:
            raise ValueError(f"it lacks weights, such as {lost[0]}")
        device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
        return processor, network.eval().to(device), not missing

    def _run(self, model: Any, items: Sequence[Path]) -> np.ndarray:
        import torch

        processor, network, has_pooler = model

        def prepared(path: Path) -> Any:
            return processor(images=_naming(decode, path), return_tensors="pt")

        threads = Parallel(min(8, torch.get_num_threads()), prefer="threads")
        inputs = threads(map(delayed(prepared), items))
        alike = len({one["pixel_values"].shape for one in inputs}) == 1
        rows = []
        for batch in [inputs] if alike else [[one] for one in inputs]:
            given = {
                key: torch.cat([one[key] for one in batch]).to(network.device) for key in batch[0]
            }
            with torch.inference_mode():  # CLIP and its like hold a text model too
                output = getattr(network, "get_image_features", network)(**given)
            rows.append(self._pooled(output, has_pooler).cpu().numpy())
        return normalize(np.vstack(rows))

    def _pooled(self, output: Any, has_pooler: bool) -> Any:
        """The model's own summary; else a transformer's class token, or a feature map's mean."""
        if has_pooler and output.get("pooler_output") is not None:
            return output["pooler_output"].flatten(1)
        if (hidden := output.get("last_hidden_state")) is None:
            raise ValueError(f"the embedder {self.name} gives no vector for an image.")
        return hidden[:, 0] if hidden.ndim == 3 else hidden.flatten(2).mean(2)


class Images(Embedded):
    kind: Literal["images"] = "images"

    def embedder(self) -> ImageEmbedder:
        return ImageEmbedder(self.model, self.revision, self.fingerprint)

    def transform(self, table: Table, reading: Reading) -> np.ndarray:
        """A row whose image cannot be read is all zeros."""
        paths, values = image_paths(table, self.name), np.zeros((len(table), self.width), "f4")
        broken = faults(paths)
        reading.audit.count(BROKEN, self.name, len(broken), named_faults(table, self.name, broken))
        if rows := [at for at in range(len(paths)) if at not in broken]:
            values[rows] = self._checked(self.embedder().embed([paths[at] for at in rows]))
        return values


def named_faults(table: Table, column: str, broken: dict[int, str]) -> str:
    def name(at: int) -> str:
        return table.array(column)[at].as_py() or f"{table.origin.unit} {table.lines[at]}"

    more = f" and {len(broken) - NAMED_IMAGES:,} more" if len(broken) > NAMED_IMAGES else ""
    return ", ".join(f"{name(at)} ({broken[at]})" for at in [*broken][:NAMED_IMAGES]) + more


def unreadable(table: Table, columns: Sequence[str]) -> np.ndarray:
    """Whether any of a row's images cannot be read."""
    rows = [at for name in columns for at in faults(image_paths(table, name))]
    return np.isin(np.arange(len(table)), rows)


def check_some_readable(table: Table, column: str) -> None:
    if len(broken := faults(image_paths(table, column))) == len(table):
        start = f" Relative paths start from {table.origin.folder.resolve()}."
        raise ValueError(
            f"no image of {table.source} can be read: {named_faults(table, column, broken)}."
            + start * (table.origin.format != "images")
        )


def learn_images(table: Table, name: str, model: str | None) -> Images:
    check_some_readable(table, name)
    embedder, first = ImageEmbedder.named(model or DEFAULT), unreadable(table, [name]).argmin()
    width = embedder.embed(image_paths(table.take([first]), name)).shape[1]
    return Images(
        name=name,
        model=embedder.name,
        width=width,
        revision=embedder.revision,
        fingerprint=embedder.fingerprint,
    )
