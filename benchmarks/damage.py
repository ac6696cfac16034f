"""Ways to damage a model file. Each takes the sound file's bytes, and gives the damaged ones."""

import io
import json
import zipfile
from collections.abc import Callable

import numpy as np

DOCUMENT = "model.json"


def _rewritten(content: bytes, change: Callable[[str, bytes], bytes]) -> bytes:
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(result, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return result.getvalue()


def _matrices(content: bytes, change: Callable[[np.ndarray], np.ndarray]) -> bytes:
    def changed(name: str, member: bytes) -> bytes:
        if name == DOCUMENT or (array := np.load(io.BytesIO(member))).ndim != 2:
            return member
        np.save(result := io.BytesIO(), change(array))
        return result.getvalue()

    return _rewritten(content, changed)


def _document(content: bytes, change: Callable[[bytes], str]) -> bytes:
    return _rewritten(content, lambda name, old: change(old).encode() if name == DOCUMENT else old)


def nan_coefficients(content: bytes) -> bytes:
    return _matrices(content, lambda array: array * np.nan)


def wrong_shapes(content: bytes) -> bytes:
    return _matrices(content, lambda array: array[:, 1:])


def short_class_list(content: bytes) -> bytes:
    return _document(content, lambda old: json.dumps(json.loads(old)).replace('"class0", ', ""))


def deep_json(content: bytes) -> bytes:
    return _document(content, lambda _: "[" * 10**5 + "]" * 10**5)


def flipped_bytes(content: bytes) -> bytes:
    middle = slice(len(content) // 2, len(content) // 2 + 200)
    damaged = np.frombuffer(content, np.uint8).copy()
    damaged[middle] ^= 255
    return damaged.tobytes()


def unpacks_to_gigabytes(content: bytes) -> bytes:
    result, megabytes = io.BytesIO(), 2300
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for name in set(old.namelist()) - {"array0.npy"}:
            new.writestr(name, old.read(name))
        with new.open("array0.npy", "w", force_zip64=True) as file:
            header = {"descr": "<f8", "fortran_order": False, "shape": (megabytes * 125_000,)}
            np.lib.format.write_array_header_1_0(file, header)
            for _ in range(megabytes):
                file.write(bytes(10**6))
    return result.getvalue()


DAMAGES = [
    nan_coefficients,
    wrong_shapes,
    short_class_list,
    deep_json,
    flipped_bytes,
    unpacks_to_gigabytes,
]
