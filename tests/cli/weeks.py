"""Files of three known kinds of tree, and of two that nobody has labelled."""

import json

import numpy as np
import pandas as pd

from eulac.cli import main

CENTRES = {"oak": (0, 0), "ash": (9, 0), "birch": (0, 9), "elm": (9, 9), "yew": (-9, -9)}
KNOWN = {"oak": 40, "ash": 40, "birch": 40}


def trees(seed, **counts):
    rng = np.random.default_rng(seed)
    kinds = rng.permutation(np.repeat(list(counts), list(counts.values())))
    places = np.array([CENTRES[kind] for kind in kinds]) + rng.normal(size=(len(kinds), 2))
    frame = pd.DataFrame(places.round(3), columns=["a", "b"]).assign(kind=kinds)
    return frame.assign(tag=[f"t{seed}-{row}" for row in range(len(frame))])


LABELLED, BATCH, QUIET = trees(0, **KNOWN), trees(1, **KNOWN, elm=40), trees(2, **KNOWN)
# With 120 rows a side, a quiet batch's interval can reach just past 10%.
AMPLE = dict.fromkeys(KNOWN, 70)
MANY_LABELLED, MANY_QUIET = trees(0, **AMPLE), trees(2, **AMPLE)
LARGE_BATCH = trees(1, **AMPLE, elm=70)
COLUMNS = "--label kind --ignore tag"


def write(name, frame, labelled=False):
    (frame if labelled else frame.drop(columns="kind")).to_csv(name, index=False)


def run(capsys, command, code=0):
    """The JSON object that the command prints."""
    capsys.readouterr()
    assert main([*command.split(), "--json"]) == code, capsys.readouterr().err
    return json.loads(capsys.readouterr().out)


def refusal(capsys, command):
    assert main(command.split()) == 1
    return capsys.readouterr().err
