"""Who runs where, and what each job depends on."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from eulac.benchmark import sources
from eulac.benchmark.config import ConfigError
from eulac.benchmark.data.availability import reason_file
from eulac.benchmark.plan.batches import minutes
from eulac.benchmark.plan.checking import Checker
from tests.problems import ROOT
from tests.suite.driving import plan


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def fit_digest(method="OSNN", root=ROOT, dataset="usps", **overrides):
    return plan(root, **overrides).fit("table1", dataset, method, "0-9").digest


def test_who_is_in_which_experiment():
    default, added = plan(), plan(methods={"Mine": {"estimator": "baselines.mine.Mine"}})
    assert (len(default.methods("table1")), len(default.datasets("table1"))) == (7, 9)
    assert "EULAC" in default.own_methods("table_extended", "letter")
    assert "EULAC" not in default.own_methods("table_extended", "usps")
    assert not {"deep", "table_drift"} & set(default.experiments())
    assert plan(only_datasets="letter").datasets("table1") == ["letter"]
    assert "prior_shift" not in plan(only_datasets="segment").experiments()
    assert plan(only_datasets="segment").datasets("prior_shift") == ["segment"]
    joined = {name for name in added.experiments() if "Mine" in added.methods(name)}
    assert joined == {"table1", "table_extended", "unlabelled_size", "prior_shift"}


def test_tracks():
    field = plan(only_experiments="field")
    assert field.experiments() == field.track("field")
    assert {"table_drift", "table_intents", "table_rare", "table_discovery"} < {
        *field.experiments()
    }
    assert len(field.datasets("table_drift")) == 12
    assert field.configurations("table_drift", "gas 1") == 1  # its known classes are named
    assert plan(only_datasets="oos").track("field") == [
        "table_intents",
        "audit_intents",
        "table_stream",
        "table_stream_quiet",
    ]


def test_a_narrowed_run_stores_trials_where_the_whole_run_does():
    narrowed = plan(only_methods="EULAC", only_experiments="table_extended,ablation")
    assert narrowed.experiments() == ["table_extended"]
    assert ("table1", "usps") in narrowed.cells("table_extended")
    assert ("table_extended", "usps") not in narrowed.cells("table_extended")
    assert len(next(v for v in narrowed.catalogue() if v.name == "table1").methods) == 7


@pytest.mark.parametrize(
    "change",
    [{"sizes": {"labelled": 50}}, {"known": 3}, {"scale": False}, {"vary": {"shift": [2]}}],
)
def test_fits_on_other_splits_are_not_reused(change):
    other = plan(experiments={"table_extended": change})
    assert other.view("table_extended").extends == []
    assert "EULAC" in other.own_methods("table_extended", "usps")


def test_a_chain_of_extends_finds_every_fit_once():
    third = {"show": "table", "table": "extended", "methods": "PULSE", "extends": "table_extended"}
    chain = plan(experiments={"third": third})
    owned = [m for e, d in chain.cells("third") if d == "usps" for m in chain.own_methods(e, d)]
    assert sorted(owned) == sorted(chain.methods("third"))
    assert chain.own_methods("third", "usps") == ["PULSE"]


@pytest.mark.parametrize(
    ("overrides", "refits"),
    [
        ({"seed": 1}, True),
        ({"sizes": {"test": 999}}, True),
        ({"samples": 9}, True),
        ({"experiments": {"table1": {"scale": False}}}, True),
        ({"methods": {"OSNN": {"params": {"threshold": 0.5}}}}, True),
        ({"datasets": {"usps": {"label_column": 1}}}, True),
        ({"datasets": {"usps": {"hidden": [3]}}}, True),
        ({"name": "other", "configurations": 11, "strict": True}, False),
        ({"experiments": {"table1": {"metric": "auc", "reference": "EVM"}}}, False),
        ({"methods": {"OSNN": {"seconds": 5, "gpus": 1}, "EVM": {"samples": 2}}}, False),
        ({"datasets": {"usps": {"note": "{braces}"}}}, False),
    ],
)
def test_what_refits(overrides, refits):
    assert (fit_digest(**overrides) != fit_digest()) == refits


def test_a_local_file_counts_by_its_content():
    found = []
    for text in "1,a", "2,a", "1,a":
        Path("mine.csv").write_text(text)
        found.append(fit_digest(dataset="mine", datasets={"mine": {"path": "mine.csv"}}))
    assert found[0] == found[2] != found[1]


@pytest.mark.parametrize(
    ("file", "refitted"),
    [
        ("baselines/osnn.py", {"OSNN"}),
        ("baselines/_weibull.py", {"W-SVM", "EVM"}),
        ("baselines/_libsvm.py", {"OVR-SVM", "W-SVM", "LACU-SVM", "PAC-iForest"}),
        ("baselines/__init__.pyi", set()),
        ("eulac/metrics/_classification.py", set()),
        ("eulac/benchmark/reports/settings.py", set()),
        ("eulac/benchmark/data/prepare.py", "all"),
        ("eulac/benchmark/splits/simulated.py", "all"),
        ("eulac/benchmark/run/outputs.py", "all"),
    ],
)
def test_an_edit_to_eulac_changes_only_the_methods_that_run_it(
    tmp_path, monkeypatch, file, refitted
):
    def digests():
        edited = plan()
        return {m: edited.fit("table1", "usps", m, "0-9").digest for m in edited.methods("table1")}

    for folder in "eulac", "baselines":
        shutil.copytree(ROOT / folder, folder, ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(sources, "__file__", str(tmp_path / "eulac/benchmark/sources.py"))
    before = digests()
    with open(file, "a") as source:
        source.write("# edited\n")
    changed = {name for name, digest in digests().items() if digest != before[name]}
    assert changed == (set(before) if refitted == "all" else refitted)


@pytest.mark.parametrize("place", ["suite", "elsewhere", "site-packages"])
@pytest.mark.parametrize(
    ("file", "refits"), [("model", True), ("helper", True), ("__init__", True), ("other", False)]
)
def test_a_method_in_any_package_has_a_fingerprint(tmp_path, monkeypatch, place, file, refits):
    (package := tmp_path / place / "theirs").mkdir(parents=True)
    texts = {
        "__init__": "from .model import M",
        "model": "from . import helper",
        "helper": "",
        "other": "",
    }
    for name, text in texts.items():
        (package / f"{name}.py").write_text(text + "\n")
    if place != "suite":
        monkeypatch.syspath_prepend(package.parent)
    nested = {"EULAC": {"params": {"theta": {"estimator": "theirs.M"}}}}
    before = fit_digest("EULAC", tmp_path / "suite", methods=nested)
    (package / f"{file}.py").write_text(texts[file] + "\nSETTING = 1\n")
    assert (fit_digest("EULAC", tmp_path / "suite", methods=nested) != before) == refits


def test_a_librarys_version_is_in_the_digest(monkeypatch):
    before, version = fit_digest(), sources._version
    monkeypatch.setattr(sources, "_version", lambda name: "0" if name == "numpy" else version(name))
    assert fit_digest() != before


def test_planning_imports_no_method():
    code = "import sys, eulac.benchmark.plan, eulac.benchmark.perform; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert not {"sklearn", "numba", "matplotlib", "torch"} & set(loaded)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"methods": {"OSNN": {"estimator": "eulac.baselines.OSN"}}}, "methods.OSNN.*no OSN"),
        ({"methods": {"OSNN": {"params": {"treshold": 1}}}}, "methods.OSNN.*treshold"),
        ({"methods": {"OSNN": {"given": ["n_new"]}}}, "methods.OSNN.*n_new"),
        ({"methods": {"OSNN": {"tune": {"grid": {"threshold": [0.5, "x"]}}}}}, "methods.OSNN"),
        ({"experiments": {"table1": {"vary": {"params.threshold": [0.5, "x"]}}}}, "methods.OSNN"),
        (
            {"experiments": {"table1": {"vary": {"params.gama": [1]}}}},
            "no method takes params.gama",
        ),
    ],
)
def test_a_wrong_class_or_argument_is_found_before_any_fit(overrides, message, monkeypatch):
    monkeypatch.chdir(ROOT / "tests")  # one folder, so that one worker serves all cases
    with pytest.raises(ConfigError, match=message):
        Checker(plan(only_methods="OSNN", **overrides)).check([("table1", "usps")])


def test_a_method_that_cannot_be_imported_costs_only_its_own_jobs(monkeypatch, capsys):
    monkeypatch.chdir(ROOT / "tests")
    methods = {"Old": {"estimator": "eulac.gone.Old"}, "Plugin": {"estimator": "NotInstalled"}}
    keys = {"methods": methods, "only_methods": "OSNN,Old,Plugin"}
    Checker(plan(**keys)).check([("table1", "usps"), ("table1", "mnist")])
    old, plugin = capsys.readouterr().err.splitlines()
    assert old.startswith("Method Old is unavailable: cannot import eulac.gone.Old")
    assert plugin.startswith("Method Plugin is unavailable: no installed package")
    with pytest.raises(ConfigError, match=r"methods\.Old"):
        Checker(plan(**keys, strict=True)).check([("table1", "usps")])


def test_a_dry_run_goes_by_the_files_at_hand(monkeypatch, capsys):
    (mirrored := Path("mirror/letter/letter-recognition.data")).parent.mkdir(parents=True)
    mirrored.touch()
    monkeypatch.setenv("EULAC_DATA_MIRROR", "mirror")
    monkeypatch.delenv("EULAC_OFFLINE", raising=False)
    reason_file("letter").parent.mkdir(parents=True)
    for name in "letter", "mnist":
        reason_file(name).write_text("HTTP 503")
    names = ["letter", "segment", "usps", "mnist", "mine"]
    for offline, lacking in (False, ["mine"]), (True, ["usps", "mnist", "mine"]):
        available = plan(offline=offline, datasets={"mine": {"path": "a.csv"}}).available
        available.foresee(names)
        assert [name for name in names if name not in available] == lacking
    said = capsys.readouterr().err
    assert "To be downloaded, and unavailable with no network: usps\n" in said
    assert "mnist is unavailable if its download fails again: HTTP 503" in said
    assert "at usps/zip.train.gz in the folder that EULAC_DATA_MIRROR names" in said
    assert "mine is unavailable: there is no file a.csv" in said


def test_a_run_that_is_offline_asks_no_server_and_one_that_is_strict_stops(server):
    datasets = {"mine": {"url": f"{server.url}/mine.csv"}}
    (available := plan(datasets=datasets).available).fetch(["mine"])
    assert "offline" in available.reason("mine")
    assert "EULAC_DATA_MIRROR" in available.reason("mine")
    assert server.requests.total() == 0
    with pytest.raises(ConfigError, match="strict: data set mine"):
        plan(datasets=datasets, strict=True).available.fetch(["mine"])


def test_a_method_may_run_on_fewer_samples():
    limited = plan(methods={"OSNN": {"samples": 4}}, datasets={"letter": {"samples": 2}})
    assert [limited.protocol("table1", "usps", name).samples for name in ("OSNN", "EVM")] == [4, 10]
    assert limited.protocol("prior_shift", "usps", "OSNN").samples == 1
    assert limited.protocol("table_extended", "letter", "OSNN").samples == 2


def test_stored_batches_are_kept(tmp_path):
    folder = tmp_path / "results/run/work/fits/table1/usps/OSNN"
    folder.mkdir(parents=True)
    (folder / "0-2.npz").touch()
    (folder / "5-6.npz").touch()
    found = plan(configurations=19).batches("table1", "usps", "OSNN")
    assert found == ["0-2", "3-4", "5-6", "7-16", "17-18"]
    assert plan(configurations=2).batches("table1", "usps", "OSNN") == ["0-2"]


def test_a_job_asks_for_the_time_that_its_fits_take():
    def asked(experiment, dataset, method, **keys):
        planned = plan(methods={method: keys})
        batch = planned.batches(experiment, dataset, method)[0]
        protocol = planned.protocol(experiment, dataset, method)
        return batch, minutes(planned.config.methods[method], protocol, batch)

    assert asked("deep_cifar10", "cifar10", "Deep EULAC (VGG-16)") == ("0-0", 5 + 24 * 60)
    assert asked("table1", "usps", "OSNN", seconds=1) == ("0-9", 5 + 12)
    assert asked("table1", "usps", "OSNN", seconds=300) == ("0-1", 5 + 10 + 19 * 5)
