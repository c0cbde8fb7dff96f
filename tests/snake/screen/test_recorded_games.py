import os
import subprocess
import sys


def test_the_hardest_recorded_games_are_read(shared):
    """Sliding, glowing, and sparks over a large fruit. Each is another author's game."""
    games = [
        shared / "games/snake" / name for name in ("darksnakegang", "elitepunith", "jakesgordon")
    ]
    done = subprocess.run(
        [sys.executable, shared / "tools/score-reading", "--told", "-v", *games],
        env=os.environ | {"SCREENBOT": f"{sys.executable} -m screenbot"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
