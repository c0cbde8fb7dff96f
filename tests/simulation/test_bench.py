import math

import pytest

from screenbot.core.errors import BadInput
from screenbot.simulation.bench import Mean, play_all, print_table


@pytest.mark.parametrize("jobs", [1, 2])
def test_results_come_in_the_order_of_the_tasks(jobs):
    assert play_all(math.factorial, range(6), jobs=jobs) == [1, 1, 2, 6, 24, 120]


def test_an_error_in_a_worker_reaches_the_caller():
    with pytest.raises(ValueError, match="negative"):
        play_all(math.factorial, [1, -1], jobs=2)


def test_what_a_game_prints_stays_out_of_stdout(capsys):
    play_all(print, ["noise"], jobs=1)
    assert capsys.readouterr() == ("", "noise\n")


def test_no_jobs_is_refused():
    with pytest.raises(BadInput, match="--jobs 0"):
        play_all(abs, [1], jobs=0)


@pytest.mark.parametrize(("values", "text"), [([], "-"), ([4], "4.0"), ([1, 3], "2.0 ± 1.0")])
def test_a_mean_has_an_error_once_there_are_two_values(values, text):
    assert Mean.of(values).text() == text


def test_a_table_aligns_names_left_and_figures_right(capsys):
    print_table("Title", ["name", "n"], [["a", 100]])
    assert capsys.readouterr().out == "Title\nname    n\n----  ---\na     100\n"
