from pathlib import Path

import pytest
import yaml

from eulac.benchmark.config import Config, ConfigError, load_config
from eulac.benchmark.single import read_config
from tests.suite.driving import plan


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("EULAC_OFFLINE", raising=False)


def experiment(**keys):
    return {"experiments": {"mine": {"show": "table", "table": "table1", **keys}}}


@pytest.mark.parametrize(
    ("overrides", "key"),
    [
        ({"sampels": 3}, "sampels"),
        ({"samples": 0}, "samples"),
        ({"strict": "maybe"}, "strict"),
        ({"name": "paper"}, "name"),
        ({"name": "../up"}, "name"),
        ({"only_datasets": "segment,sgment"}, "only_datasets: 'sgment'"),
        ({"methods": {"OSNN": {"parms": {}}}}, "methods.OSNN.parms"),
        ({"methods": {"Mine": {"params": {}}}}, "methods.Mine"),
        ({"methods": {"OSNN": {"given": ["test"]}}}, "methods.OSNN.given"),
        ({"methods": {"EULAC": {"tune": {"grid": {"theta": [0.5]}}}}}, "cannot tune theta"),
        ({"datasets": {"mine": {"label_column": 0}}}, "datasets.mine"),
        ({"datasets": {"usps": {"known": 3, "hidden": [1]}}}, "datasets.usps: give known or"),
        ({"experiments": {"overfitting": {"vary": {"shift": [2]}}}}, "overfitting.vary"),
        (experiment(vary={"gamma": [1]}), "mine.vary: 'gamma' is none of .* params.NAME"),
        (experiment(vary={"new_share": [1]}), "new_share cannot be 1"),
        (experiment(vary={"known": [2, 2]}), "different values"),
        (experiment(extends="mine"), "mine extends mine"),
        (experiment(track="report"), "mine.track"),
        (experiment(split={"labelled": "a", "unlabelled": "b,c", "test": "c"}), "mine.split"),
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
    assert (config.strict, config.name, config.sizes.test) == (False, "7", 20)
    assert config.methods["OSNN"].params == {"threshold": 0.5}
    assert config.only_datasets == ["usps", "mnist"]
    assert "EVM" not in config.methods


def test_quoted_strings_stay_strings(tmp_path):
    (file := tmp_path / "config.yaml").write_text(
        """
        methods:
          M: {estimator: m.M, params: {tag: "007", word: 'null', codes: ["1e3", 1e3], on: x}}
        datasets:
          D: {path: d.csv, label_column: "2020", ignore_columns: ["1", 1], known: ["007", 7]}
        experiments: {}
        """
    )
    raw = yaml.safe_load(file.read_text())
    raw["methods"]["M"]["params"]["C"] = "2"  # from --config
    config = load_config(raw, [file])
    params = {"tag": "007", "word": "null", "codes": ["1e3", 1000.0], "on": "x", "C": 2}
    assert config.methods["M"].params == params
    data = config.datasets["D"]
    assert (data.label_column, data.ignore_columns, data.known) == ("2020", ["1", 1], ["007", "7"])


def test_the_offline_variable_overrules_the_config(monkeypatch):
    monkeypatch.setenv("EULAC_OFFLINE", "1")
    assert plan(offline=False).config.offline


def test_the_schema_describes_the_keys():
    schema = Config.model_json_schema()
    assert {"except", "split", "vary", "show"} < set(schema["$defs"]["Experiment"]["properties"])
    assert schema["additionalProperties"] is False


def loaded(text, *arguments):
    Path("config.yaml").write_text(text)
    return read_config([], arguments)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("methods:\n A: {}\n B: {}\n A: {}", "config.yaml: 'A' is given twice, in lines 3 and 5"),
        ("methods: {}\nseed: 1\nmethods: {}", "'methods' is given twice, in lines 2 and 4"),
        ("datasets: {letter: {path: mine.csv}}", "datasets.letter: that name has files already"),
        ("datasets: {mine: {path: '*.arff'}}", r"datasets.mine: no file matches \*.arff"),
        ("compare: baselines.mine.OSNN", "another method is called OSNN"),
        ("compare: Forest", "compare: 'Forest' is none of"),
    ],
)
def test_nothing_in_a_file_is_dropped_in_silence(text, message):
    with pytest.raises(ConfigError, match=message):
        loaded(f"base: eulac\n{text}")


def test_a_name_stays_as_it_is_spelled():
    assert loaded("base: eulac\nname: 0.10").name == "0.10"
    config = loaded("base: eulac\nname: 0.10", "name=007", "seed=3")
    assert (config.name, config.seed) == ("007", 3)


def test_a_short_config_lies_over_the_shipped_one():
    shipped = plan(offline=False).config
    assert loaded("base: eulac\nmethods:\n") == shipped.model_copy(update={"base": "eulac"})
    config = loaded(
        "base: eulac\ndatasets: {usps: {samples: 2}}\n"
        "methods: {EVM: null, PULSE: {estimator: my.PULSE}, NRPR: {params: {epochs: 5}}}"
    )
    assert "EVM" not in config.methods
    assert config.methods["PULSE"].tables == ["table1", "extended"]
    assert config.methods["NRPR"].params == shipped.methods["NRPR"].params | {"epochs": 5}
    assert [config.datasets[name].samples for name in ("usps", "usps test file")] == [2, None]


def test_a_glob_gives_a_data_set_for_each_file():
    Path("t").mkdir()
    for name in "b.arff", "a.csv.gz", "usps.arff", "c.csv", "c.arff":
        Path("t", name).touch()
    config = loaded(
        "base: eulac\ndatasets: {mine: {path: t/*, label_column: 0}}\n"
        "experiments: {own: {show: table, datasets: [segment, mine]}}",
        "only_datasets=mine",
    )
    assert config.only_datasets == ["a", "b", "t/c.arff", "t/c.csv", "usps (mine)"]
    assert config.experiments["own"].datasets == ["segment", *config.only_datasets]
    entry = config.datasets["usps (mine)"]
    assert (entry.files[0].path, entry.label_column) == ("t/usps.arff", 0)
