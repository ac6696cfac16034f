"""A public name's docstring has each argument with its real default, and what comes back."""

import dataclasses
import importlib
import inspect
import re

import pytest

from tests.problems import torch_if

PACKAGES = ["baselines", "discovery", "metrics", "selection", "theta", "toolkit"]
NAMES = [
    *("EULAC", "RefinedEULAC"),
    *("scan", "ScanResult", "save", "load", "is_new", "novelty_score", "_store.model.Model"),
    "Monitor",
    *(
        f"{package}.{name}"
        for package in PACKAGES
        for name in importlib.import_module(f"eulac.{package}").__all__
    ),
    *(f"deep.{name}" for name in ("DeepEULAC", "LACLoss", "MixedBatchSampler")),
]
NOT_OURS = {"toolkit.Interval", "toolkit.Rows", "toolkit.StrOptions"}
NUMBERS = {"discovery.KNOWN", "discovery.SCATTERED"}


def check(doc, function, returns):
    section = re.search(r"Parameters\n-+\n(.*?)(\n\n|$)", doc, re.S)
    lines = re.findall(r"^(\w[\w, ]*) : (.*)\n    \S", section[1] if section else "", re.M)
    entries = [(name, kind) for names, kind in lines for name in names.split(", ")]
    signature = inspect.signature(function)
    arguments = [
        each
        for each in signature.parameters.values()
        if each.name != "self" and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]
    assert [name for name, _ in entries] == [each.name for each in arguments], function
    for (_, kind), argument in zip(entries, arguments, strict=True):
        if kind.endswith(", optional"):
            assert argument.default in (None, ()), argument
        else:
            stated = eval(kind.split(", default=")[1]) if ", default=" in kind else argument.empty
            assert stated == argument.default, argument
    if returns and signature.return_annotation is not None:
        assert "Returns\n---" in doc, function


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=torch_if(re.search("deep|Softmax", name)))
        for name in NAMES
        if name not in NOT_OURS | NUMBERS
    ],
)
def test_arguments_and_results(name):
    package, _, attribute = f"eulac.{name}".rpartition(".")
    found = getattr(importlib.import_module(package), attribute)
    assert found.__doc__
    if inspect.isfunction(found):
        check(inspect.getdoc(found), found, returns=True)
        return
    if dataclasses.is_dataclass(found) and "Parameters" not in found.__doc__:  # only read by users
        assert "Attributes\n---" in inspect.getdoc(found)
    elif inspect.isfunction(found.__init__):
        own = "__init__" in vars(found) or "Parameters" in found.__doc__
        parent = next(base for base in found.__mro__ if "__init__" in vars(base))
        check(inspect.getdoc(found if own else parent), found.__init__, returns=False)
    for member, method in inspect.getmembers(found, inspect.isfunction):
        if not member.startswith("_") and method.__module__.startswith("eulac"):
            check(inspect.getdoc(method), method, returns=True)
