"""Where a pretrained model's files are, and their fingerprint. Nothing here imports torch."""

import hashlib
import json
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

# What a loader reads: of each line, the first kind of file that is there. The hub's cache may
# hold the others too, and the fingerprint must not depend on that.
READ_FILES = (
    (("*.safetensors",), ("pytorch_model*.bin",)),
    (("tokenizer.json",), ("vocab.*", "merges.txt", "*.model")),
    (("config.json", "modules.json", "sentence_bert_config.json"),),
    (("config_sentence_transformers.json", "tokenizer_config.json", "*processor_config.json"),),
)


def local_folder(name: str, revision: str | None, hub_cache: str | None = None) -> Path | None:
    """The folder itself, or the model's snapshot in the hub's cache, which may be incomplete."""
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import try_to_load_from_cache

    for repository in [name] if "/" in name else [name, f"sentence-transformers/{name}"]:
        for file in ("modules.json", "config.json"):
            with suppress(ValueError):  # not a name that the hub could have
                found = try_to_load_from_cache(repository, file, hub_cache, revision)
                if isinstance(found, str):
                    return Path(found).parent
    return None


def _module_folders(folder: Path) -> set[Path]:
    """A sentence embedder lists its layers' folders."""
    try:
        listed = {module["path"] for module in json.loads((folder / "modules.json").read_bytes())}
    except (OSError, ValueError, TypeError, KeyError):  # the loader will say what is wrong
        return {folder}
    return {folder, *(path for path in folder.iterdir() if path.name in listed)}


@lru_cache(100_000)  # an image is asked for when it is checked, fitted on and predicted
def _file_digest(path: Path, version: tuple[int, ...]) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def file_digest(path: Path) -> bytes:
    facts = path.stat()
    return _file_digest(path.resolve(), (facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns))


def fingerprint(folder: Path) -> str:
    """A SHA-256 digest of the weights, tokenizer and settings: the same for any copy."""
    files: set[Path] = set()
    for module in _module_folders(folder):
        for kinds in READ_FILES:
            found = (
                [p for glob in kind for p in module.glob(glob) if p.is_file()] for kind in kinds
            )
            files.update(next(filter(None, found), []))
    whole = hashlib.sha256()
    for name, path in sorted((path.relative_to(folder).as_posix(), path) for path in files):
        whole.update(name.encode() + file_digest(path))
    return whole.hexdigest()
