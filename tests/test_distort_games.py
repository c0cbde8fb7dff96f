import json
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

SCRIPT = Path(__file__).parents[1] / "scripts" / "distort-games"


def distort(*arguments):
    return subprocess.run([sys.executable, SCRIPT, *arguments], capture_output=True, text=True)


@pytest.mark.parametrize("distortion", ["scale75", "shift"])
def test_the_described_board_moves_with_the_pictures(tmp_path, distortion):
    game = tmp_path / "snake" / "plain"
    (game / "start").mkdir(parents=True)
    image = np.zeros((200, 400), np.uint8)
    image[40:120, 100:300] = 255
    cv2.imwrite(str(game / "start" / "000.png"), image)
    board = {"left": 100, "top": 40, "width": 200, "height": 80}
    (game / "game.json").write_text(json.dumps({"board": board, "screen": [400, 200]}))
    (game / "truth.jsonl").touch()

    assert distort(distortion, tmp_path / "out", game).returncode == 0
    copy = tmp_path / "out" / "snake" / "plain"
    described = json.loads((copy / "game.json").read_text())
    image = cv2.imread(str(copy / "start" / "000.png"), cv2.IMREAD_GRAYSCALE)
    assert (
        list(cv2.boundingRect(image)) == list(described["board"].values()) != list(board.values())
    )
    assert list(image.shape[::-1]) == described["screen"]


def test_a_folder_that_is_no_game_is_named(tmp_path):
    done = distort("jpeg", tmp_path / "out", tmp_path)
    assert done.returncode == 2
    assert "is not a recorded game" in done.stderr
