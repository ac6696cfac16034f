"""Folders and columns of images, with a tiny vision model that is made here."""

import base64
import io
import json
import shutil
import struct
import subprocess
import sys
import tarfile
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import eulac
from eulac._features.image_embedder import ImageEmbedder
from eulac._features.images import ImageError, decode, faults, thumbnail
from eulac._tables import InputWarning, read_table
from eulac.benchmark.data.entry import DatasetEntry
from eulac.benchmark.data.fetch import fetch
from eulac.benchmark.data.prepare import prepare
from eulac.benchmark.paths import DOWNLOADS

from ..files.weekly import answer, refusal

pytestmark = pytest.mark.extra("transformers", "torch", "PIL")

COLOURS = {"red": (200, 40, 40), "green": (40, 200, 40), "blue": (40, 40, 200)}
NEW = {"gold": (220, 200, 20)}
SCAN = "scan", "train", "batch", "--embedder", "tiny"


def paint(path, colour, rng):
    from PIL import Image

    Path(path).parent.mkdir(parents=True, exist_ok=True)
    pixels = rng.normal(colour + rng.normal(0, 6, 3), 12, (20, 24, 3))
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(path)


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    import torch
    from transformers import ResNetConfig, ResNetModel, ViTImageProcessorPil

    folder, rng = tmp_path_factory.mktemp("photos"), np.random.default_rng(0)
    torch.manual_seed(0)
    config = ResNetConfig(embedding_size=16, hidden_sizes=[16], depths=[1])
    ResNetModel(config).save_pretrained(folder / "tiny")
    ViTImageProcessorPil(size={"height": 16, "width": 16}).save_pretrained(folder / "tiny")
    for at in range(25):
        for name, colour in (COLOURS | NEW).items():
            paint(folder / f"batch/{at % 2}/{name}-{at}.jpg", colour, rng)
            if name in COLOURS:
                paint(folder / f"train/{name}/{at}.png", colour, rng)
    return folder


@pytest.fixture(autouse=True)
def copies(photos, folder):
    shutil.copytree(photos, ".", dirs_exist_ok=True)


def share_right(rows, column="image"):
    kinds = rows[column].str.extract(r"(\w+)-\d+\.jpg")[0].replace("gold", "augmented")
    return np.mean(kinds == rows["prediction"])


def test_two_folders_are_scanned_and_the_second_time_without_torch():
    found = answer(*SCAN, "-o", "out.csv", "--model", "model", "--report", "page.html")
    assert (found.verdict, found.warnings) == ("new_classes", [])
    assert [own["name"] for own in found.classes] == sorted(COLOURS)
    assert "gold-" in found.groups[0]["examples"][0]["cells"]["image"]
    assert len(found.embedders[0]["fingerprint"]) == 64
    assert "label" not in (rows := pd.read_csv("out.csv"))
    assert share_right(rows) > 0.95
    script = (
        "import sys, eulac.cli; eulac.cli.main(sys.argv[1:]); assert 'torch' not in sys.modules"
    )
    again = subprocess.check_output([sys.executable, "-c", script, *SCAN, "--json"])
    assert json.loads(again)["groups"] == found.groups


def test_a_model_answers_for_a_folder_a_file_and_a_frame_and_knows_its_embedder():
    answer("fit", *SCAN[1:], "-o", "model")
    Path("tiny").rename("moved")
    predict = "predict", "model", "batch", "-o", "out.csv"
    assert "--embedder" in refusal(*predict)
    answer(*predict, "--embedder", "moved")
    assert share_right(pd.read_csv("out.csv")) > 0.95
    answer("predict", "model", "batch/0/red-0.jpg", "-o", "one.csv", "--embedder", "moved")
    assert "red-0.jpg,red," in Path("one.csv").read_text()
    (model := eulac.load("model")).use_embedder("moved")
    with pytest.warns(InputWarning, match=r"gone\.jpg \(no such file\)"):
        given = model.predict(pd.DataFrame({"image": [Path("train/red/0.png"), Path("gone.jpg")]}))
    assert given.tolist() == ["red", ""]
    Path("moved/preprocessor_config.json").write_text("{}")
    assert "not the embedder that the model" in refusal(*predict, "--embedder", "moved")


def test_paths_in_a_table_start_from_its_folder_and_come_back_labelled():
    for name in "train", "batch":
        rows = read_table(name).frame.rename(columns={"image": "photo"}).assign(lamp="on")
        rows["photo"] = rows["photo"].str.removeprefix(f"{name}/")
        rows.drop(columns=["label"] * (name == "batch")).to_csv(f"{name}/rows.csv", index=False)
    scan = "scan", "train/rows.csv", "batch/rows.csv", "--label", "label", "--image", "photo"
    answer(*scan, *SCAN[3:], "-o", "out.csv", "--to-label", 20)
    assert share_right(pd.read_csv("out.csv"), "photo") > 0.95
    asked = pd.read_csv("to_label.csv")
    asked["label"] = asked["photo"].str.extract(r"(\w+)-\d+\.jpg")[0]
    asked.to_csv("to_label.csv", index=False)
    taught = answer(*scan, *SCAN[3:], "--labels", "to_label.csv")
    assert "gold" in [own["name"] for own in taught.classes]
    assert taught.new_rows < 5
    Path("batch/rows.csv").rename("rows.csv")
    assert "paths start from" in refusal(*scan[:2], "rows.csv", *scan[3:], *SCAN[3:])


def test_a_folder_is_audited_by_any_of_its_names():
    Path("batch/cut-0.jpg").write_bytes(b"no picture")
    answer(*SCAN, "--audit", 80)
    asked = pd.read_csv("to_label.csv")
    assert all(Path(path).is_absolute() for path in asked["image"])
    asked["label"] = asked["image"].str.extract(r"(\w+)-\d+\.jpg")[0].replace("cut", "red")
    asked.to_csv("to_label.csv", index=False)
    found = answer("scan", "train", Path("batch").resolve(), *SCAN[3:], "--labels", "to_label.csv")
    assert found.audit["interval"][0] <= 25 / 101 <= found.audit["interval"][1] < 0.3


def test_a_folder_as_people_have_it():
    Path("train/red/deeper").mkdir()
    Path("train/red/0.png").rename("train/red/deeper/_DSC0.PNG")
    Path("train/green").rename("elsewhere")
    Path("train/green").symlink_to(Path("elsewhere").resolve())
    Path("train/green/loop").symlink_to(Path("train").resolve())
    Path("train/junk").mkdir()
    for name in ".DS_Store", "red/._1.png", "red/Thumbs.db", "junk/a.jpg", "notes.txt":
        Path("train", name).write_text("no picture")
    whole = Path("batch/0/red-0.jpg").read_bytes()
    for at in range(8):
        Path(f"batch/cut{at}.jpg").write_bytes(whole[: -20 - at])
    Path("train").rename("inner")
    Path("train").mkdir()
    Path("inner").rename("train/unpacked")
    with pytest.warns(InputWarning):
        result = eulac.scan("train", "batch", embedder="tiny")
    assert {own.name: own.labelled for own in result.classes} == dict.fromkeys(COLOURS, 25)
    assert (result.verdict, len(result.groups)) == ("new_classes", 1)
    other, labelled, batch = result.warnings
    assert "notes.txt" in other
    assert "junk/a.jpg (not one of JPEG" in labelled
    assert all(f"cut{at}.jpg (damaged" in batch for at in range(8))
    assert [*result.answers["prediction"]].count("") == 8
    assert sum(own.predicted for own in result.classes) + result.new_rows == 100


def test_many_broken_images_leave_the_verdict_open():
    for path in Path("batch").rglob("gold*"):
        path.write_text("no picture")
    found = answer(*SCAN)
    assert found.verdict == "inconclusive"
    assert "25 image(s) cannot be read" in found.doubts[0]["sentence"]


def test_folders_in_the_wrong_order_are_refused():
    assert "a subfolder for each class" in refusal("scan", "batch/0", "train")


def test_each_way_to_save_a_picture_gives_that_picture():
    from PIL import Image

    grey = np.tile(np.linspace(0, 255, 48).round().astype(np.uint8), (32, 1))
    plain, turned = Image.fromarray(grey), Image.Exif()
    turned[0x0112] = 6  # the camera was held upright
    shadow = Image.merge("LA", [plain.point(lambda _: 0), plain.point(lambda value: 255 - value)])
    plain.save("grey.png")
    plain.convert("P").save("palette.gif")
    plain.convert("CMYK").save("cmyk.jpg")
    plain.rotate(90, expand=True).save("turned.jpg", exif=turned)
    shadow.convert("RGBA").save("clear.webp", lossless=True)
    Image.fromarray(grey.astype(np.uint16) * 257).save("16.png")
    Image.fromarray(grey.astype(np.uint16) * 16).save("12.tif")
    Image.fromarray(grey.astype(np.float32) / 255).save("float.tif")
    for path in Path().glob("*.*"):
        assert np.abs(np.asarray(decode(path), int) - grey[..., None]).max() < 8, path
    small = Image.open(
        io.BytesIO(base64.b64decode(thumbnail(Path("turned.jpg"), 24).split(",")[1]))
    )
    assert (small.size, dict(small.getexif())) == ((24, 16), {})
    assert thumbnail(Path("gone.jpg")) == ""


@pytest.mark.parametrize(
    ("size", "cause"),
    [((12_000, 11_000), "million pixels"), ((90_000, 90_000), "million"), ((1, 9000), "as long")],
)
def test_an_image_past_a_limit_is_refused_by_its_header(size, cause):
    data = bytearray(Path("train/red/0.png").read_bytes())
    data[16:24] = struct.pack(">II", *size)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    Path("large.png").write_bytes(data)
    with pytest.raises(ImageError, match=cause):
        decode(Path("large.png"))
    assert [*faults([Path("train/red/0.png"), Path("large.png")])] == [1]


def test_a_classifiers_checkpoint_gives_its_class_token_and_no_random_layer():
    import torch
    from PIL import Image
    from transformers import AutoImageProcessor, ViTConfig, ViTForImageClassification

    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    network = ViTForImageClassification(ViTConfig(image_size=16, patch_size=8, **sizes)).eval()
    network.save_pretrained("vit")
    shutil.copy("tiny/preprocessor_config.json", "vit")
    path = Path("train/red/0.png")
    inputs = AutoImageProcessor.from_pretrained("vit")(Image.open(path), return_tensors="pt")
    token = torch.nn.functional.normalize(network.vit(**inputs).last_hidden_state[:, 0]).detach()
    assert ImageEmbedder.named("vit").embed([path]) == pytest.approx(token.numpy(), abs=1e-5)


def test_code_that_comes_with_a_model_is_never_run():
    Path("tiny/own.py").write_text("open('ran', 'w').close()\nclass Own: pass\n")
    own = {"model_type": "own", "auto_map": {"AutoConfig": "own.Own", "AutoModel": "own.Own"}}
    Path("tiny/config.json").write_text(json.dumps(own))
    assert "cannot be loaded" in refusal(*SCAN)
    assert not Path("ran").exists()


def test_the_suite_reads_a_folder_a_zip_and_a_mirrors_unpacked_copy_alike(monkeypatch):
    def read(file):
        entry = DatasetEntry(format="images", embedder="tiny", files=[file])
        fetch(entry.files[0].model_dump(exclude_none=True), DOWNLOADS, Path("none"), offline=True)
        return (data := prepare(entry)).X.tolist(), data.classes[data.y].tolist()

    shutil.copytree("train", "mirror/photos/version 1/camera")
    shutil.copytree("batch", "mirror/photos/version 1/other/camera")
    monkeypatch.setenv("EULAC_DATA_MIRROR", "mirror")
    rows, labels = expected = read({"path": "train"})
    assert labels == sorted([*COLOURS] * 25)
    assert rows[0] == ImageEmbedder.named("tiny").embed([Path("train/blue/0.png")])[0].tolist()
    assert read({"name": "photos.zip", "member": "camera", "urls": ["unused.zip"]}) == expected


def test_cifar_as_strips_gives_channels_first():
    from PIL import Image

    images = np.random.default_rng(0).integers(256, size=(3, 32, 32, 3), dtype=np.uint8)
    Path("package").mkdir()
    for name, part, rows, labels in ("test", "test", [2], [7]), ("data", "train", [0, 1], [4, 0]):
        Image.fromarray(images[rows].reshape(-1, 1024, 3)).save(f"package/{name}_batch.png")
        Path(f"package/{part}_lables.json").write_text(json.dumps(labels))
    with tarfile.open("cifar.tgz", "w:gz") as archive:
        archive.add("package")
    data = prepare(DatasetEntry(format="cifar", path="cifar.tgz"))
    assert np.array_equal(data.X, images.transpose(0, 3, 1, 2).reshape(3, -1))
    assert data.classes[data.y].tolist() == [4, 0, 7]
