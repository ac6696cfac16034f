"""Image files as upright RGB pictures, and as thumbnails. Nothing here imports torch."""

import base64
import hashlib
import io
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from tqdm import tqdm

from .._tables.limits import MOST_ASPECT_RATIO, MOST_IMAGE_BYTES, MOST_PIXELS
from .._tables.notes import optional
from .._tables.table import Table
from . import cache
from .checkpoint import file_digest

if TYPE_CHECKING:
    from PIL.Image import Image

FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP", "TIFF", "PPM")  # none runs another program
DECODED_SIDE = 1024  # a larger JPEG is decoded at a fraction of its size, several times faster


class ImageError(ValueError):
    """Its message is the cause alone."""


def image_paths(table: Table, column: str) -> list[Path]:
    """A relative path starts from the table's own folder."""
    cells = table.array(column).to_pylist()  # not trimmed or normalised, as other texts are
    return [table.origin.folder / ("" if cell is None else str(cell)) for cell in cells]


def faults(paths: Sequence[Path]) -> dict[int, str]:
    """The images that cannot be read, by position, and why. The cache knows the sound ones."""
    found, keys = {}, {}
    for at, path in enumerate(paths):
        try:
            keys[at] = hashlib.sha256(b"decodes" + content(path)).digest()
        except ImageError as error:
            found[at] = str(error)
    sound = cache.recall([*keys.values()])
    untried = [at for at, key in keys.items() if key not in sound]
    for at in tqdm(untried, "Checking", unit=" images", leave=False, disable=None, delay=1):
        try:
            decode(paths[at], side=1)
        except ImageError as error:
            found[at] = str(error)
    cache.keep({keys[at]: np.empty(0) for at in untried if at not in found})
    return dict(sorted(found.items()))


def content(path: Path) -> bytes:
    """A digest of the file's bytes."""
    try:
        if not path.is_file():
            raise ImageError("no such file")
        if path.stat().st_size > MOST_IMAGE_BYTES:
            raise ImageError(f"over the limit of {MOST_IMAGE_BYTES / 1e9:g} GB")
        return file_digest(path)
    except OSError as error:
        raise ImageError(error.strerror) from None


def decode(path: Path, side: int = DECODED_SIDE) -> "Image":
    """Turned as its EXIF says, in 8-bit RGB, on white where it is transparent."""
    images = optional("PIL.Image", "images", "Reading images")
    from PIL import ImageOps

    too_large = ImageError(f"over the limit of {MOST_PIXELS / 1e6:.0f} million pixels")
    try:
        with warnings.catch_warnings(action="ignore"), images.open(path, formats=FORMATS) as image:
            if image.width * image.height > MOST_PIXELS:
                raise too_large
            if max(image.size) > MOST_ASPECT_RATIO * min(image.size):  # a model would enlarge it
                raise ImageError(f"over {MOST_ASPECT_RATIO} times as long as it is wide")
            image.draft(None, (side, side))
            return _in_rgb(ImageOps.exif_transpose(image))
    except ImageError:
        raise
    except images.DecompressionBombError:
        raise too_large from None
    except images.UnidentifiedImageError:
        raise ImageError(f"not one of {', '.join(FORMATS)}") from None
    except Exception as error:  # each decoder has its own
        raise ImageError(f"damaged: {error}") from None


def _in_rgb(image: "Image") -> "Image":
    from PIL import Image

    if image.mode.startswith(("I", "F")):
        # Pillow would clip these at 255. Sensors fill 10 to 16 of the bits, so each is stretched.
        values = np.nan_to_num(np.asarray(image, np.float32), posinf=0, neginf=0)
        values = values - min(0, values.min())
        image = Image.fromarray((values * (255 / (values.max() or 1))).round().astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")


def thumbnail(path: Path, side: int = 96) -> str:
    """A data address with none of the file's metadata, or "" if it cannot be read."""
    try:
        content(path)
        image = decode(path, side)
    except ImageError:
        return ""
    image.thumbnail((side, side))
    image.info.clear()
    image.save(data := io.BytesIO(), "WEBP", quality=70)
    return f"data:image/webp;base64,{base64.b64encode(data.getvalue()).decode()}"
