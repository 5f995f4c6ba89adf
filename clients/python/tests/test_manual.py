"""Runs the pages of the manual as they stand."""

import json
import os
import re
import subprocess
from pathlib import Path
from typing import Any

import pandas as pd
import pytest
from conftest import ROOT

from orrery import Orrery


def blocks(page: str, language: str) -> list[str]:
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text())


def shell(lines: str) -> None:
    subprocess.run(["sh", "-ec", lines], check=True, env={**os.environ, "PATH": f"{ROOT}/sim-cli:{os.environ['PATH']}"})


def test_the_study_gives_the_same_numbers_in_python_and_from_the_command_line(orrery: Orrery) -> None:
    for text in blocks("study.md", "yaml"):
        Path(text.split()[1]).write_text(text)
    [program] = blocks("study.md", "python")
    assert len(program.splitlines()) < 30
    names: dict[str, Any] = {}
    exec(program, names)
    assert Path("wealth.png").stat().st_size > 10_000
    assert names["runs"]["saving"].corr(names["runs"]["spread"]) < -0.8

    shell("".join(blocks("study.md", "sh")))
    for file, frame in [("samples", names["runs"]), ("wealth", names["wealth"])]:
        written = pd.read_csv(f"results/{file}.csv", float_precision="round_trip")
        assert list(written) == list(frame)
        pd.testing.assert_frame_equal(written.dropna(axis=1), frame.dropna(axis=1), check_dtype=False, check_exact=True)
    names["study"].delete()


def test_the_page_of_the_package(orrery: Orrery) -> None:
    names: dict[str, Any] = {}
    exec("".join(blocks("python.md", "python")), names)
    assert names["people"]["immune"].mean() == names["curve"]["immune"][50] / 2000 > 0
    assert names["event"].name == "add"


@pytest.mark.parametrize("example", ["ants", "epidemic", "queue"])
def test_the_command_line_has_the_checksum_of_the_service(orrery: Orrery, example: str) -> None:
    world = orrery.create(example, seed=7)
    world.step(30)
    shell(f"orrery run '{ROOT}/examples/{example}.yaml' --ticks 30 --seed 7 --out out")
    assert json.loads(Path("out/manifest.json").read_text())["checksum"] == world.checksum()
