"""The safety rules, with `screenbot play` typing into real Chromium."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass

import pytest

from screenbot.core.geometry import Box
from tests.support.browser import GamePage, game_page
from tests.support.display import Bystander, bystander, eventually, hidden_display

pytestmark = pytest.mark.browser

COUNT_KEYS = "window.keysSeen = 0; addEventListener('keydown', () => keysSeen++)"
FOCUS_A_TEXT_BOX = """
    document.body.insertAdjacentHTML("beforeend", "<textarea id=note style=position:fixed;left:0>");
    for (const kind of ["keydown", "keyup"]) note.addEventListener(kind, e => e.stopPropagation());
    note.focus();
"""
ENDLESS_SNAKE = "wrap=1&wait=0&again_ms=500&tick_ms=150"
TICKS_WATCHED = 15


@dataclass
class Stage:
    page: GamePage
    person: Bystander

    def keys_seen(self):
        return self.page.page.evaluate("keysSeen")

    def let_ticks_pass(self):
        ticks = set()
        assert eventually(
            lambda: ticks.add(self.page.truth()["ticks"]) or len(ticks) > TICKS_WATCHED
        )


@pytest.fixture(scope="module")
def stage():
    with hidden_display(), game_page(headless=False) as page, bystander() as person:
        page.page.add_init_script(COUNT_KEYS)
        yield Stage(page, person)


@pytest.fixture
def play(stage, tmp_path):
    @contextmanager
    def start(kind, options, *flags):
        stage.person.move_pointer(100, 400)
        stage.page.open(kind, options, clock="real")
        log = tmp_path / "stderr"
        with (
            log.open("w") as errors,
            subprocess.Popen(
                [sys.executable, "-m", "screenbot", "play", "--game", kind, "--json", *flags],
                stdout=subprocess.PIPE,
                stderr=errors,
                env=os.environ | {"XDG_CACHE_HOME": str(tmp_path)},
            ) as bot,
        ):
            try:
                yield bot, log.read_text
            finally:
                bot.kill()

    return start


def ending_of(bot):
    assert eventually(lambda: bot.poll() is not None)
    assert bot.returncode == 0
    return json.load(bot.stdout)["ended_by"]


def test_it_waits_for_the_focus_and_a_corner_stops_it(stage, play):
    person = stage.person
    game = person.display.get_input_focus().focus
    other = person.open_window(Box(20, 600, 120, 120))
    person.focus(other)
    with play("snake", ENDLESS_SNAKE) as (bot, said):
        assert eventually(lambda: "keyboard focus" in said()), said()
        stage.let_ticks_pass()
        assert (stage.keys_seen(), person.presses()) == (0, [])

        person.focus(game)
        assert eventually(lambda: stage.page.truth()["best"] >= 2), said()

        person.move_pointer(0, 0)
        assert ending_of(bot) == "corner"
    assert person.keys_down() == []


def test_a_dry_run_reads_the_game_and_sends_nothing(stage, play):
    with play("snake", ENDLESS_SNAKE, "--dry-run") as (bot, said):
        assert eventually(lambda: "Found a 14x12 board" in said()), said()
        stage.let_ticks_pass()
        bot.send_signal(signal.SIGINT)
        assert ending_of(bot) == "stopped"
    assert stage.keys_seen() == 0


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "kill -9"])
def test_a_stop_while_a_key_is_held_releases_it(stage, play, stop):
    keys = "left=left,right=right,rotate_cw=up,soft_drop=down"
    with play("tetris", "mode=classic&soft_ms=150", "--keys", keys) as (bot, said):
        soft_drop = stage.person.code_of("Down")
        assert eventually(lambda: soft_drop in stage.person.keys_down()), said()
        bot.send_signal(stop)
        assert eventually(lambda: bot.poll() is not None)
        assert eventually(lambda: not stage.person.keys_down())
        assert "Traceback" not in said()


def test_it_follows_a_scroll_and_does_not_type_into_a_text_box(stage, play):
    page = stage.page.page

    def clears_a_line():
        lines = stage.page.truth()["score"]
        return eventually(lambda: stage.page.truth()["score"] > lines)

    keys = "left=left,right=right,rotate_cw=up,rotate_ccw=z,soft_drop=down,hard_drop=space"
    with play("tetris", "gravity_ms=400", "--keys", keys) as (_, said):
        assert clears_a_line(), said()
        page.evaluate("document.body.style.translate = '0 -13px'")
        assert eventually(lambda: "The board has moved" in said()), said()
        assert clears_a_line(), said()

        page.evaluate(FOCUS_A_TEXT_BOX)
        assert eventually(lambda: "does not answer" in said()), said()
        assert len(page.evaluate("note.value")) <= 3
        page.evaluate("note.blur()")
        assert clears_a_line(), said()
        assert "Lost" not in said()
