"""Windows and macOS, against fakes of the few system calls that we make."""

import ctypes
import sys
from contextlib import contextmanager
from types import SimpleNamespace
from unittest.mock import MagicMock, Mock

import mss
import pytest

from screenbot.core.errors import BadInput, ScreenbotError
from screenbot.core.geometry import Box
from screenbot.desktop import checks, key_sender, session
from screenbot.desktop.guard import FocusGuard
from screenbot.desktop.programs import browser, installed_browser
from screenbot.desktop.screen import RealScreen
from screenbot.desktop.systems import macos, win32, win32_overlay

BOARD = Box(-900, 100, 300, 300)
GAME, CONSOLE, TERMINAL, PAGE = 10, 20, 21, 11


@pytest.fixture(autouse=True)
def pools(monkeypatch):
    """The autorelease pools that are open."""
    open_pools = []

    @contextmanager
    def pool():
        open_pools.append(pool)
        yield
        open_pools.pop()

    monkeypatch.setitem(sys.modules, "objc", SimpleNamespace(autorelease_pool=pool))
    monkeypatch.setitem(sys.modules, "Quartz", MagicMock())
    return open_pools


def fake_user32(foreground):
    def rect(_, out):
        out[0] = type(out[0])(-1000, 0, -200, 600)
        return 1

    def owner(handle, out):
        out[0] = handle * 100

    ancestors = {(PAGE, win32.GA_ROOT): GAME, (CONSOLE, win32.GA_ROOTOWNER): TERMINAL}
    return Mock(
        GetForegroundWindow=lambda: foreground,
        GetWindowRect=rect,
        GetWindowThreadProcessId=owner,
        WindowFromPoint=Mock(return_value=PAGE),
        GetAncestor=lambda handle, kind: ancestors.get((handle, kind), 0),
        FindWindowExW=lambda _, after, *__: {0: TERMINAL, TERMINAL: GAME}.get(after, 0),
        MapVirtualKeyW=lambda code, _: {0x25: 0x4B, 0x5A: 0x2C, 0x10: 0x2A, 0x31: 0x02}[code],
    )


def windows_with(user32):
    return win32.Win32Windows(user32, Mock(GetConsoleWindow=lambda: CONSOLE))


@pytest.mark.parametrize(
    ("foreground", "word"), [(GAME, None), (TERMINAL, "terminal"), (30, "on top"), (0, "No window")]
)
def test_the_windows_guard(foreground, word):
    obstacle = FocusGuard(windows_with(fake_user32(foreground)), [], ()).obstacle(BOARD)
    assert obstacle is None if word is None else word in obstacle


def test_windows_activates_the_window_of_the_process():
    user32 = fake_user32(TERMINAL)
    windows_with(user32).activate({GAME * 100})
    user32.SetForegroundWindow.assert_called_once_with(GAME)


def fake_pyautogui(monkeypatch, platform, **codes):
    gui = Mock(platformModule=SimpleNamespace(keyboardMapping=codes))
    monkeypatch.setattr(sys, "platform", platform)
    monkeypatch.setitem(sys.modules, "pyautogui", gui)
    return gui


@pytest.mark.parametrize(
    ("key", "events"),
    [
        ("left", [(0x25, 0x4B, 1, 0), (0x25, 0x4B, 3, 0)]),  # extended, or it is the pad's 4
        ("z", [(0x5A, 0x2C, 0, 0), (0x5A, 0x2C, 2, 0)]),  # though the layout lacks it
        ("!", [(0x10, 0x2A, 0, 0), (0x31, 2, 0, 0), (0x10, 0x2A, 2, 0), (0x31, 2, 2, 0)]),
    ],
)
def test_windows_keys_have_scan_codes(monkeypatch, key, events):
    user32 = fake_user32(GAME)
    fake_pyautogui(monkeypatch, "win32", left=0x25, z=-1, **{"!": 0x131})
    monkeypatch.setattr(win32, "library", lambda _: user32)
    sender = key_sender.KeySender()
    sender.send(key, down=True)
    sender.send(key, down=False)
    assert [call.args for call in user32.keybd_event.call_args_list] == events


def test_mss_is_made_before_pyautogui_is_loaded(monkeypatch):
    order = Mock()
    order.RealScreen.return_value.monitors = []
    order.open_windows.return_value.focused.return_value = None
    for name in ("RealScreen", "KeySender", "open_windows"):
        monkeypatch.setattr(session, name, getattr(order, name))
    for name in ("sole_player", "watch_person"):
        monkeypatch.setattr(session, name, MagicMock())
    with session.open_desktop(dry_run=False):
        made = [call[0] for call in order.mock_calls]
    assert made.index("RealScreen") < made.index("KeySender")


def test_macos_keys_are_not_delayed_and_a_is_a_key(monkeypatch):
    gui = fake_pyautogui(monkeypatch, "darwin", a=0, f24=None)
    sender = key_sender.KeySender()
    sender.require("a")
    with pytest.raises(BadInput, match="f24"):
        sender.require("f24")
    assert (gui.PAUSE, gui.DARWIN_CATCH_UP_TIME, gui.FAILSAFE) == (0, 0, False)


def mac_window(number, name, layer=0, height=600):
    bounds = {"X": -1000, "Y": 0, "Width": 800, "Height": height}
    return {
        **{"kCGWindowNumber": number, "kCGWindowOwnerPID": number * 100},
        **{"kCGWindowLayer": layer, "kCGWindowBounds": bounds, "kCGWindowOwnerName": name},
    }


def mac_with(*front_to_back, appkit=None, active=0):
    def pid_of(_, out):
        out[0] = active

    quartz = Mock(CGWindowListCopyWindowInfo=lambda *_: front_to_back)
    return macos.MacWindows(quartz, appkit, Mock(GetProcessPID=pid_of))


@pytest.mark.parametrize(("active", "word"), [(100, None), (200, "on top"), (300, "No window")])
def test_on_macos_keys_go_to_the_active_program_and_not_to_the_top_window(active, word):
    windows = mac_with(mac_window(1, "Safari"), mac_window(2, "Notes"), active=active)
    obstacle = FocusGuard(windows, [], ()).obstacle(BOARD)
    assert obstacle is None if word is None else word in obstacle


def test_macos_keys_do_not_inherit_the_fn_flag_of_an_arrow(monkeypatch):
    fake_pyautogui(monkeypatch, "darwin", c=8).isShiftCharacter.return_value = False
    quartz, (fn, pad, shift) = sys.modules["Quartz"], (1 << 23, 1 << 21, 1 << 17)
    quartz.kCGEventFlagMaskSecondaryFn, quartz.kCGEventFlagMaskNumericPad = fn, pad
    quartz.CGEventGetFlags.return_value = fn | pad | shift
    key_sender.KeySender().send("c", down=True)
    event = quartz.CGEventCreateKeyboardEvent.return_value
    quartz.CGEventCreateKeyboardEvent.assert_called_once_with(None, 8, True)
    quartz.CGEventSetFlags.assert_called_once_with(event, shift)
    quartz.CGEventPost.assert_called_once_with(quartz.kCGHIDEventTap, event)


def test_each_macos_call_of_the_loop_has_an_autorelease_pool(pools):
    depths = []

    def giving(result):
        return lambda *_: depths.append(len(pools)) or result

    quartz = MagicMock(CGWindowListCopyWindowInfo=giving([]), CGEventCreate=giving(None))
    quartz.CGEventSourceKeyState = quartz.CGEventPost = giving(False)
    windows = macos.MacWindows(quartz, None, Mock())
    windows.focused(), windows.pointer(), macos.MacInput(quartz).pressed()
    macos.send_keys(quartz, [8], down=True)
    assert depths == [1] * (3 + len(macos.KEY_CODES))


def test_on_macos_a_browser_has_closed_once_its_window_has(monkeypatch):
    listed, process = [mac_window(1, "Chrome")], Mock(poll=lambda: None)
    monkeypatch.setattr(macos, "CLOSING_CHECK_SECONDS", -1)
    windows = macos.MacWindows(Mock(CGWindowListCopyWindowInfo=lambda *_: listed), None, Mock())
    opened = browser._browser(process, windows, has_focus=True)
    assert not opened.closed
    listed[:] = [mac_window(2, "Chrome")]
    assert opened.closed


def test_browsers_are_told_not_to_start_themselves_again(monkeypatch, tmp_path):
    monkeypatch.setattr(browser, "window_place", lambda size: (0, 0, *size))
    flags = browser._flags(tmp_path, bundled=False)
    assert {"--do-not-de-elevate", "--edge-skip-compat-layer-relaunch"} <= set(flags)


@pytest.mark.parametrize(
    "path",
    [
        r"%ProgramFiles%\BraveSoftware\Brave-Browser\Application\brave.exe",
        r"%LocalAppData%\BraveSoftware\Brave-Browser\Application\brave.exe",
        "/Applications/Brave Browser.app/Contents/MacOS/Brave Browser",
    ],
)
def test_brave_is_found_in_its_own_folders(monkeypatch, path):
    monkeypatch.delenv("SCREENBOT_BROWSER", raising=False)
    monkeypatch.setattr("os.path.expandvars", str)
    monkeypatch.setattr("shutil.which", lambda program: program if program == path else None)
    assert installed_browser.find_browser() == path


def test_the_macos_guard_looks_past_menus_and_toolbars():
    game, terminal = mac_window(1, "Safari"), mac_window(2, "Terminal")
    clutter = mac_window(3, "Dock", layer=20), mac_window(4, "Safari", height=30)
    guard = FocusGuard(mac_with(*clutter, game, terminal), [], ())
    assert (guard.obstacle(BOARD), guard.focused_window()) == (None, 1)
    in_terminal = FocusGuard(mac_with(*clutter, terminal, game), [], terminal_pids={7777})
    assert "terminal" in in_terminal.obstacle(BOARD)


def test_macos_activates_the_program_of_the_process():
    appkit = Mock()
    mac_with(mac_window(2, "Terminal"), mac_window(1, "Chrome"), appkit=appkit).activate({100})
    appkit.NSRunningApplication.runningApplicationWithProcessIdentifier_.assert_called_once_with(
        100
    )


@pytest.mark.parametrize(
    ("capture", "keys", "typing", "named"),
    [
        (True, True, True, None),
        (False, True, True, "for Screen Recording\\."),
        (True, False, True, "for Accessibility"),
        (True, False, False, None),
        (False, False, True, "Screen Recording and Accessibility"),
    ],
)
def test_missing_macos_permissions_are_named(monkeypatch, capture, keys, typing, named):
    services = Mock(CGPreflightScreenCaptureAccess=lambda: capture, AXIsProcessTrusted=lambda: keys)
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(ctypes, "CDLL", lambda _: services)
    if named is None:
        assert checks.check_permissions(typing=typing) is None
    else:
        with pytest.raises(ScreenbotError, match=named):
            checks.check_permissions(typing=typing)
    assert services.CGRequestScreenCaptureAccess.called == (not capture)
    assert services.CGRequestPostEventAccess.called == (typing and not keys)


def test_a_retina_capture_with_no_alpha_comes_out_in_points(monkeypatch):
    monitor = {"left": -100, "top": -50, "width": 200, "height": 100}
    shot = SimpleNamespace(raw=bytes([1, 2, 3, 0] * 8 * 4), width=8, height=4)
    capture = Mock(monitors=[monitor, monitor], grab=Mock(return_value=shot))
    monkeypatch.setattr(mss, "MSS", lambda: capture)
    frame = RealScreen().grab(Box(-90.5, -40, 3, 2))
    capture.grab.assert_called_once_with({"left": -91, "top": -40, "width": 4, "height": 2})
    assert (frame.origin, frame.image.tolist()) == ((-91, -40), [[[1, 2, 3]] * 4] * 2)


def test_the_windows_overlay_takes_no_input_and_frees_its_regions():
    user32, gdi32 = Mock(), Mock()
    user32.CreateWindowExW.return_value, user32.GetDC.return_value = 7, 8
    user32.PeekMessageW.return_value = 0
    gdi32.CreateRectRgn.return_value, gdi32.CreateSolidBrush.return_value = 9, 10
    overlay = win32_overlay.Win32Overlay.open(user32, gdi32, Box(-100, 0, 800, 600), (1, 2, 3))
    overlay.show([(0, 10, 5, 1), (20, 12, 5, 1)])
    style = user32.CreateWindowExW.call_args.args[0]
    assert style & win32_overlay.WS_EX_TRANSPARENT and style & win32_overlay.WS_EX_NOACTIVATE
    gdi32.CreateSolidBrush.assert_called_once_with(0x010203)
    gdi32.CreateRectRgn.assert_called_with(120, 12, 125, 13)
    assert gdi32.DeleteObject.call_count == 2

    user32.CreateWindowExW.return_value = None
    assert win32_overlay.Win32Overlay.open(user32, gdi32, Box(0, 0, 8, 6), (1, 2, 3)) is None


@pytest.mark.parametrize("platform", ["win32", "darwin"])
def test_tests_cannot_reach_the_desktop_on_any_system(monkeypatch, platform):
    monkeypatch.setattr(sys, "platform", platform)
    with pytest.raises(ScreenbotError, match="no display"), session.open_desktop(dry_run=False):
        pytest.fail("the desktop was opened")
