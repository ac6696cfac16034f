import pytest
import yaml

from eulac.benchmark.config import Config, ConfigError, load_config
from tests.suite.driving import plan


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
