"""Recordings of the bundled games, read with no display and held against the page's truth."""

import json
from pathlib import Path

import pytest

import screenbot
from tests.support.truth import misreadings, queue_misreadings

ROOT = Path(__file__).resolve().parents[1]
FIXTURES = sorted(path.parent for path in ROOT.glob("fixtures/*/truth.jsonl"))
FROM_THE_START = [ROOT / "fixtures" / name for name in ("snake-start", "tetris-start")]


def truths_of(folder):
    return [json.loads(line) for line in (folder / "truth.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("folder", FIXTURES, ids=lambda folder: folder.name)
def test_every_frame_reads_as_the_page_had_it(folder):
    profile, truths = screenbot.load_profile(folder / "profile.toml"), truths_of(folder)
    readings = list(screenbot.replay(folder))
    assert misreadings(readings, truths, smooth="smooth" in profile.description) == {}
    if profile.game == "tetris":
        assert queue_misreadings(readings, truths) == []


@pytest.mark.parametrize("folder", FROM_THE_START, ids=lambda folder: folder.name)
def test_a_recording_calibrates_unaided(folder):
    profile = screenbot.calibrate_from(folder, folder.name.partition("-")[0])
    assert misreadings(list(screenbot.replay(folder, profile)), truths_of(folder)) == {}
