from rich.console import Console

from screenbot.core.stages import Moment, NoBoard, Phase, Status
from screenbot.loop.player import Ending
from screenbot.loop.scoreboard import Scoreboard
from screenbot.show.narrator import Narrator
from screenbot.show.panel import Panel
from screenbot.show.words import summary
from tests.support.toy import GRID, PROFILE, Dot, advise

DOT = Dot(2, GRID)
PLAYING = Status(Phase.PLAYING, 12, advise(DOT))


def test_the_panel_shows_board_plan_score_and_reaction(monkeypatch):
    monkeypatch.setattr("screenbot.show.panel.STALE_SECONDS", 999)
    console, scoreboard = Console(color_system=None, width=100), Scoreboard("toy")
    scoreboard.reactions.add(0.002)
    panel = Panel(console, scoreboard)
    panel(Moment(0, PROFILE, None, DOT, PLAYING))
    with console.capture() as capture:
        console.print(panel.render())
    for part in (". . @ : . . . .", "plan right", "score 12", "1.99 ms median"):
        assert part in capture.get()


def test_the_narrator_says_each_lasting_change_once():
    said = []
    narrate = Narrator(said.append)
    script = [(DOT, "Click on the game.")] * 9 + [(NoBoard("it flashes"), None)] + [(DOT, None)] * 9
    for tenths, (seen, obstacle) in enumerate(script):
        narrate(Moment(tenths / 10, PROFILE, None, seen, PLAYING, obstacle=obstacle))
    assert said == ["Waiting: Click on the game.", "Playing."]


def test_a_moved_board_is_reported_where_it_lies_on_a_scrolled_page():
    said = []
    narrate = Narrator(said.append, only_endings=True)
    narrate(Moment(0, PROFILE, None, DOT, PLAYING, has_moved=True, scroll=25))
    narrate(Moment(1, PROFILE, None, DOT, PLAYING, scroll=25))
    left, top, width, height = GRID.box.pixels()
    assert said == [f"The board has moved, and is followed at {left},{top + 25},{width},{height}."]


def test_the_summary_lists_every_game():
    scoreboard = Scoreboard("toy")
    for phase, score in [("lost", 9), ("playing", 0), ("won", 99), ("won", 99), ("playing", 4)]:
        scoreboard.note(Status(Phase(phase), score))
    assert "Scores       99 (won), 4\n" in summary(scoreboard, Ending.SECONDS)


def test_the_panel_hides_its_board_while_nothing_is_being_read(monkeypatch):
    panel = Panel(Console(), Scoreboard("toy"))
    panel(Moment(0, PROFILE, None, DOT, PLAYING))
    monkeypatch.setattr("screenbot.show.panel.STALE_SECONDS", -1)
    assert panel.render().plain == ""
