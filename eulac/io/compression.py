"""Opening compressed files by their endings."""

import bz2
import gzip
import lzma
import zipfile
from pathlib import Path, PurePosixPath


def zip_member(archive: Path, name: str | None) -> bytes:
    """The member with that path or file name, or the only one."""
    with zipfile.ZipFile(archive) as opened:
        files = [n for n in opened.namelist() if not n.endswith("/") and "__MACOSX" not in n]
        found = [n for n in files if name in (None, n, PurePosixPath(n).name)]
        if len(found) != 1:
            wanted = f"one member named {name}" if name else "a single file"
            raise ValueError(f"expected {wanted} in the zip, which holds {', '.join(files)}")
        return opened.read(found[0])


def read_bytes(path: Path, member: str | None = None) -> bytes:
    if path.suffix == ".Z":
        from unlzw3 import unlzw

        return unlzw(path.read_bytes())
    ending = path.suffix.lower()
    if ending == ".zip":
        return zip_member(path, member)
    codec = {".gz": gzip, ".bz2": bz2, ".xz": lzma}.get(ending)
    return codec.decompress(path.read_bytes()) if codec else path.read_bytes()
