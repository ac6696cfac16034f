"""The speed benchmark runs, and its measures can tell a miss. No time is asserted."""

import pytest

from benchmarks import limits
from benchmarks.__main__ import main
from benchmarks.measure import Bench, Cost, Ended

HUNGRY = "import time; held = b'x' * 300_000_000; time.sleep({})"


def test_parts_run_at_a_small_size(capsys):
    assert main(["classes", "table1", "--cpu", "--shrink", "100"]) == 0
    printed = capsys.readouterr().out
    assert "10 classes:" in printed
    assert "Skipped: give an older checkout" in printed


def test_peak_memory_is_the_commands_own_and_the_cap_kills(tmp_path):
    ended = Bench(tmp_path).python("-c", HUNGRY.format(0.5))
    assert ended.status == 0
    assert 300 < ended.cost.megabytes < 400
    assert Bench(tmp_path).python("-c", HUNGRY.format(60), cap=100).status != 0


@pytest.mark.parametrize(
    ("seconds", "status", "errors", "is_met"),
    [
        (1, 1, "eulac: error: too many columns\n", True),
        (6, 1, "eulac: error: too many columns\n", False),
        (1, 0, "Warning: many columns\n", False),
        (1, 1, "eulac: error: list index out of range\n", False),
        (1, 1, "Traceback\nValueError: columns\n", False),
    ],
)
def test_what_counts_as_a_refusal(seconds, status, errors, is_met):
    told = limits._refused(Ended(Cost(seconds, 100), status, "", errors), "columns")
    assert ("MISSED" not in told) == is_met
