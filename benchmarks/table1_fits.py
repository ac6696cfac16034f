"""Times Table 1's methods on stored trials. It must run on any release: public names only."""

import json
import sys
import time
import warnings
from typing import Any

import numpy as np

import baselines
import eulac
from eulac.theta import KM


def methods(theta: float) -> dict[str, Any]:
    return {
        "OVR-SVM": baselines.OVRSVM(),
        "W-SVM": baselines.WSVM(),
        "OSNN": baselines.OSNN(),
        "EVM": baselines.EVM(),
        "LACU-SVM": baselines.LACUSVM(),
        "PAC-iForest": baselines.PACIForest(theta=theta),
        "EULAC": eulac.EULAC(theta=KM(variant="km1", on="scores")),
    }


def fits(path: str, step: int = 1) -> list[dict[str, Any]]:
    with np.load(path) as trial:
        X, y, test, truth = (trial[key][::step] for key in ("X", "y", "test", "test_truth"))
    done = []
    for name, model in methods(max(np.mean(truth >= 0), 1e-6)).items():
        if "random_state" in model.get_params():
            model.set_params(random_state=0)
        start = time.process_time()
        answers = model.fit(X, y).predict(test).tolist()
        done.append({"method": name, "seconds": time.process_time() - start, "answers": answers})
    return done


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    fits(sys.argv[1], step=5)  # a first fit may compile
    print(json.dumps([fit for path in sys.argv[1:] for fit in fits(path)]))
