from screenbot.vision.palette import Palette


def test_colours_are_saved_as_red_green_blue():
    palette = Palette(["#FF8000"])
    assert palette.colours == [(0, 128, 255)]
    assert palette.as_hex() == ("#ff8000",)


def test_a_near_colour_is_not_added_again_and_a_full_palette_drops_its_oldest():
    palette = Palette(room=2)
    for colour in [(0, 0, 0), (10, 0, 20), (100, 0, 0), (200, 0, 0)]:
        palette.add(colour)
    assert palette.matches([(0, 0, 0), (110, 5, 5), (200, 0, 0)]).tolist() == [False, True, True]
