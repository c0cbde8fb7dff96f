"""What differs on Windows and macOS outside the desktop: clocks, pools, consoles and wheels."""

import io
import shlex
import sys
import time
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from packaging.requirements import Requirement

from screenbot.cli import main
from screenbot.core.quoting import quoted
from screenbot.core.timing import work_time
from screenbot.simulation import bench

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(("platform", "seconds"), [("win32", 1), ("linux", 2)])
def test_work_is_timed_by_the_wall_only_where_cpu_time_is_coarse(monkeypatch, platform, seconds):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        patch.setattr(time, "perf_counter", lambda: 1)
        patch.setattr(time, "thread_time", lambda: 2)
        assert work_time() == seconds


def test_no_other_code_reads_the_coarse_clock():
    sources = (ROOT / "screenbot").rglob("*.py")
    assert [p.name for p in sources if b"thread_time" in p.read_bytes()] == ["timing.py"]


@pytest.mark.parametrize(("platform", "workers"), [("win32", 61), ("darwin", 128)])
def test_a_pool_has_no_more_workers_than_the_system_allows(monkeypatch, platform, workers):
    monkeypatch.setattr(bench, "_play_in_workers", lambda play, tasks, jobs, advance: jobs)
    monkeypatch.setattr(bench, "sys", type("System", (), {"platform": platform}))
    assert bench.play_all(abs, range(500), jobs=128) == workers


@pytest.mark.parametrize("encoding", ["cp932", "cp866", "ascii"])
def test_a_table_prints_in_any_code_page(monkeypatch, encoding):
    out = io.TextIOWrapper(io.BytesIO(), encoding, write_through=True)
    call = "screenbot bench snake --solver sweep --grid 4x4 --games 3 --jobs 1"
    monkeypatch.setattr(sys, "stdout", out)
    monkeypatch.setattr(sys, "argv", call.split())
    with pytest.raises(SystemExit) as stop:
        main()
    assert stop.value.code == 0
    assert "us a move" in out.buffer.getvalue().decode(encoding)


@pytest.mark.parametrize(
    ("word", "written"),
    [
        (r"learned=C:\Users\me\p.json", r"learned=C:\Users\me\p.json"),
        (r"C:\My Games\it's.toml", '"C:\\My Games\\it\'s.toml"'),
        ("a&b(1).toml", '"a&b(1).toml"'),
    ],
)
def test_words_to_copy_are_quoted_for_windows(monkeypatch, word, written):
    monkeypatch.setattr(sys, "platform", "win32")
    assert quoted(word) == written


@pytest.mark.skipif(sys.platform == "win32", reason="its shells are not POSIX")
@given(st.text())
def test_a_posix_shell_reads_a_quoted_word_back(word):
    assert shlex.split(quoted(word)) == [word]


@pytest.mark.parametrize(("machine", "is_capped"), [("x86_64", True), ("arm64", False)])
@pytest.mark.parametrize(
    ("name", "last", "later"), [("numba", "0.62.1", "0.63"), ("opencv-python", "4.10.0.84", "4.11")]
)
def test_intel_macs_get_versions_that_have_wheels(machine, is_capped, name, last, later):
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    mac = {"sys_platform": "darwin", "platform_machine": machine}
    limits = [
        each.specifier
        for each in map(Requirement, listed)
        if each.name == name and (not each.marker or each.marker.evaluate(mac))
    ]
    assert all(last in limit for limit in limits)
    assert all(later in limit for limit in limits) != is_capped
