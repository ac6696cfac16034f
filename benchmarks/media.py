"""Text in several languages, and photos."""

import os
import shutil
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

import eulac
from eulac._features.image_embedder import DEFAULT, ImageEmbedder
from eulac._features.text_choice import mean_average_precision
from eulac.benchmark.data.fetch import UnavailableError
from eulac.benchmark.paths import DOWNLOADS

from .data import dataset, fetched
from .measure import Bench, verdict

LANGUAGES = {"ar": "Arabic", "de": "German", "kk": "Kazakh", "tr": "Turkish", "zh": "Chinese"}
DRAWS = 5
VISION_MODELS = ["microsoft/resnet-50", DEFAULT, "facebook/dinov2-base"]
BARE_MODEL = f"""
import pathlib, torch
from PIL import Image
from transformers import AutoImageProcessor, AutoModel
processor = AutoImageProcessor.from_pretrained({DEFAULT!r}, backend="pil")
model, paths = AutoModel.from_pretrained({DEFAULT!r}), sorted(pathlib.Path().glob("[ti]*/**/*.jpg"))
with torch.inference_mode():
    for start in range(0, len(paths), 16):
        images = [Image.open(path) for path in paths[start : start + 16]]
        model(**processor(images=images, return_tensors="pt"))
print(len(paths))
"""


def _intents(language: str) -> pd.DataFrame:
    path = Path(os.environ.get("EULAC_DATA_MIRROR", DOWNLOADS), f"intents/xsid/{language}.tsv")
    if not path.is_file():
        raise UnavailableError(f"{path} should hold xSID's test and validation `text` and `label`")
    return pd.read_csv(path, sep="\t")


def _new_f1(rows: pd.DataFrame, seed: int) -> tuple[float, str]:
    rng, sizes = np.random.default_rng(seed), rows["label"].value_counts()
    hidden = rng.choice(sorted(sizes.index[sizes.between(40, 99)]), 2, replace=False)
    labelled, batch = (rows.iloc[half] for half in np.array_split(rng.permutation(len(rows)), 2))
    labelled = labelled[~labelled["label"].isin(hidden)]
    with warnings.catch_warnings(action="ignore"):
        result = eulac.scan(labelled, batch[["text"]], label="label", text="text")
    called = result.answers["prediction"] == "augmented"
    return f1_score(batch["label"].isin(hidden), called), Path(result.embedders[0].model).name


def languages(bench: Bench) -> None:
    """The new rows' F1 on xSID with no option but the text column, and two intents hidden."""
    means = []
    for code, name in (LANGUAGES | {"en": "English"}).items():
        draws = range(max(1, DRAWS // bench.shrink))
        scores, chosen = zip(*map(partial(_new_f1, _intents(code)), draws), strict=True)
        means += [np.mean(scores)] * (code in LANGUAGES)
        print(f"{name}: {np.mean(scores):.2f} {np.round(scores, 2)}, {sorted(set(chosen))}")
    mean = float(np.mean(means))
    print(f"Without English: {mean:.2f} {verdict(mean >= 0.9, 'at least 0.9')}")


def _office(folder: Path) -> list[Path]:
    """The three cameras' photos, shuffled."""
    with zipfile.ZipFile(fetched("amazon to dslr").files[0].location) as archive:
        archive.extractall(folder)
    cameras = ("amazon", "dslr", "webcam")
    paths = sorted(path for path in folder.rglob("*.jpg") if path.parts[-3] in cameras)
    return [paths[at] for at in np.random.default_rng(0).permutation(len(paths))]


@contextmanager
def _empty_cache(bench: Bench) -> Iterator[None]:
    with mock.patch.dict(os.environ, EULAC_CACHE=str(bench.folder / "cache")):
        yield


def photos(bench: Bench) -> None:
    """Two folders with 1000 photos to a page, against the bare model; and the same scan again."""
    paths = _office(bench.folder / "office")
    ImageEmbedder.named(DEFAULT).check()  # the download is no part of it
    hidden, count = sorted({path.parent.name for path in paths})[:3], 1000 // bench.shrink
    train = [path for path in paths if path.parent.name not in hidden][: count // 2]
    rest = paths[paths.index(train[-1]) + 1 :]
    for at, path in enumerate([*train, *rest][:count]):
        folder = bench.folder / (f"train/{path.parent.name}" if path in train else "incoming")
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, folder / f"{at}.jpg")
    bare = bench.python("-c", BARE_MODEL).checked()
    with _empty_cache(bench):
        scan = "scan", "train", "incoming", "--report", "report.html"
        first, second = (bench.eulac(*scan).checked() for _ in range(2))
    ratio = first.cost.seconds / bare.cost.seconds
    print(first.output.partition("\n")[0])
    print(f"The bare model, on {bare.output.strip()} photos: {bare.cost}")
    print(f"The scan: {first.cost}, {ratio:.2f} times that {verdict(ratio <= 1.3, 'at most 1.3')}")
    print(f"Again: {second.cost} {verdict(second.cost.seconds < 10, 'under 10 s')}")


def vision(bench: Bench) -> None:
    """How well each image model tells ten classes apart, by mean average precision; its cost."""
    from PIL import Image

    count, cifar = 70 // bench.shrink, dataset("cifar10 (npm copy)")
    small = [bench.folder / f"{at}.png" for at in range(count)]
    for path, pixels in zip(small, cifar.X, strict=False):
        Image.fromarray(np.uint8(pixels).reshape(3, 32, 32).transpose(1, 2, 0)).save(path)
    office = _office(bench.folder / "office")[:count]
    sets = {"CIFAR-10": (small, cifar.y[:count])}
    sets["Office"] = office, np.array([path.parent.name for path in office])
    with _empty_cache(bench):
        for name in VISION_MODELS:
            (embedder := ImageEmbedder.named(name)).check()
            seconds = bench.seconds(partial(embedder.embed, small + office))
            scores = ", ".join(
                f"{title} {mean_average_precision(embedder.embed(paths), labels):.2f}"
                for title, (paths, labels) in sets.items()
            )
            print(f"{name}: {scores}; {500 * seconds / count:.0f} ms an image")
