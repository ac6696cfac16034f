"""The configuration, and what each job depends on."""

import shutil

import pytest
import yaml
from snakemake.utils import update_config

from eulac.benchmark.config import ConfigError, resolve
from eulac.benchmark.plan import Plan
from tests.problems import ROOT


def plan(root=ROOT, **overrides):
    raw = yaml.safe_load(
        yaml.safe_dump(yaml.safe_load((ROOT / "config.yaml").read_text()), sort_keys=False)
    )
    update_config(raw, overrides)
    return Plan(resolve(raw, ROOT / "workflow/config.schema.yaml"), root)


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("overrides", "key"),
    [
        ({"sampels": 3}, "sampels"),
        ({"samples": 0}, "samples"),
        ({"strict": "maybe"}, "strict"),
        ({"name": "paper"}, "name"),
        ({"name": "../up"}, "name"),
        ({"only_datasets": "segment,sgment"}, "only_datasets: 'sgment'"),
        ({"methods": {"OSNN": {"parms": {}}}}, "methods.OSNN.*parms"),
        ({"methods": {"Mine": {"params": {}}}}, "methods.Mine"),
        ({"methods": {"OSNN": {"given": ["test"]}}}, "methods.OSNN.given"),
        ({"datasets": {"mine": {"label_column": 0}}}, "datasets.mine"),
        ({"experiments": {"table1": {"vary": {"shift": [2]}}}}, "experiments.table1.vary"),
    ],
)
def test_bad_configuration_names_the_key(overrides, key):
    with pytest.raises(ConfigError, match=key):
        plan(**overrides)


def test_command_line_strings_and_null():
    methods = {"OSNN": {"params": {"threshold": "0.5"}}, "EVM": None}
    config = plan(
        strict="false", name=7, sizes={"test": "20"}, methods=methods, only_datasets="usps, mnist"
    ).config
    assert (config["strict"], config["name"], config["sizes"]["test"]) == (False, "7", 20)
    assert config["methods"]["OSNN"]["params"] == {"threshold": 0.5}
    assert config["only_datasets"] == ["usps", "mnist"]
    assert "EVM" not in config["methods"]


def test_who_is_in_which_experiment():
    default, added = plan(), plan(methods={"Mine": {"estimator": "baselines.mine.Mine"}})
    assert (len(default.methods("table1")), len(default.datasets("table1"))) == (7, 9)
    assert "EULAC" in default.own_methods("table_extended", "letter")
    assert "EULAC" not in default.own_methods("table_extended", "usps")
    assert "deep" not in default.experiments()
    assert plan(only_datasets="letter").datasets("table1") == ["letter"]
    assert "prior_shift" not in plan(only_datasets="segment").experiments()
    assert plan(only_datasets="segment").datasets("prior_shift") == ["segment"]
    joined = {name for name in added.experiments() if "Mine" in added.methods(name)}
    assert joined == {"table1", "table_extended", "unlabelled_size", "prior_shift"}


@pytest.mark.parametrize(
    ("file", "refitted"),
    [
        ("osnn.py", {"OSNN"}),
        ("_weibull.py", {"W-SVM", "EVM"}),
        ("__init__.pyi", set()),
    ],
)
def test_an_edit_changes_only_the_methods_that_use_the_file(tmp_path, file, refitted):
    def jobs():
        edited = plan(tmp_path)
        return {name: edited.fit_job("table1", "usps", name) for name in edited.config["methods"]}

    shutil.copytree(ROOT / "baselines", tmp_path / "baselines")
    before = jobs()
    with open(tmp_path / "baselines" / file, "a") as source:
        source.write("# edited\n")
    assert {name for name, job in jobs().items() if job != before[name]} == refitted


def test_a_method_may_run_on_fewer_samples():
    limited = plan(methods={"OSNN": {"samples": 4}}, datasets={"letter": {"samples": 2}})
    assert [limited.samples("table1", "usps", name) for name in ("OSNN", "EVM")] == [4, 10]
    assert limited.samples("prior_shift", "usps", "OSNN") == 1
    assert limited.samples("table_extended", "letter", "OSNN") == 2
    assert limited.fit_job("table1", "usps", "EVM") == plan().fit_job("table1", "usps", "EVM")


def test_stored_batches_are_kept(tmp_path):
    folder = tmp_path / "results/run/work/fits/table1/usps/OSNN"
    folder.mkdir(parents=True)
    (folder / "0-2.npz").touch()
    (folder / "5-6.npz").touch()
    assert plan(configurations=19).batches("table1", "usps", "OSNN") == [
        "0-2",
        "3-4",
        "5-6",
        "7-16",
        "17-18",
    ]
    assert plan(configurations=2).batches("table1", "usps", "OSNN") == ["0-2"]
