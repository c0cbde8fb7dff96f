"""Finding, loading and saving profile files."""

import codecs
import os
from pathlib import Path

import platformdirs

from screenbot.core.errors import BadInput, suggestion
from screenbot.core.profile import Profile
from screenbot.storage.files import check_writable, write_atomically
from screenbot.storage.profile_reading import parse_profile
from screenbot.storage.profile_writing import profile_text

MAX_PROFILE_BYTES = 8_000_000
SUFFIX = ".toml"


def user_folder() -> Path:
    return platformdirs.user_config_path("screenbot", appauthor=False) / "profiles"


def bundled_folder() -> Path:
    package = Path(__file__).resolve().parents[1]
    in_wheel = package / "calibration"
    return in_wheel if in_wheel.is_dir() else package.parent / "calibration"


def named_profiles() -> dict[str, Path]:
    """Profiles that go by a name alone. A user's own hides a bundled one."""
    return {
        path.stem.lower(): path
        for folder in (bundled_folder(), user_folder())
        if folder.is_dir()
        for path in sorted(folder.iterdir())
        if path.suffix.lower() == SUFFIX and not path.name.startswith(".")
    }


def find_profile(file_or_name: str | os.PathLike[str]) -> Path:
    path = Path(file_or_name).expanduser()
    if path.is_file():
        return path
    named, name = named_profiles(), str(file_or_name).lower().removesuffix(SUFFIX)
    if name in named:
        return named[name]
    if path.is_dir():
        raise BadInput(f"{path} is a folder. Give a profile's {SUFFIX} file, or its name.")
    cure = suggestion(name, named, "Check the path, or list the names with `screenbot profiles`.")
    raise BadInput(f"There is no profile called {str(file_or_name)!r}. {cure}")


def load_profile(file_or_name: str | os.PathLike[str]) -> Profile:
    """Read a profile from a path, or by a name that `screenbot profiles` lists."""
    path = find_profile(file_or_name)
    try:
        return parse_profile(_read_text(path))
    except BadInput as error:
        raise BadInput(f"Cannot use the profile {path}: {error}") from None


def save_profile(
    profile: Profile,
    path: str | os.PathLike[str],
    *,
    overwrite: bool = False,
    comments_from: Path | None = None,
) -> None:
    """Write a profile atomically, keeping the comments in the old file or in `comments_from`."""
    path = Path(path).expanduser()
    check_writable(path, overwrite=overwrite)
    earlier = path if path.is_file() else comments_from
    text = profile_text(profile, _read_text(earlier) if earlier else "")
    write_atomically(path, [text.encode()])


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_PROFILE_BYTES + 1)
    except OSError as error:
        raise BadInput(f"{path} cannot be read ({error.strerror}). Check its rights.") from None
    if len(data) > MAX_PROFILE_BYTES:
        raise BadInput(f"it is over {MAX_PROFILE_BYTES // 10**6} MB. Check that it is a profile.")
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")  # what older Windows editors save
    return text.replace("\r\n", "\n").replace("\r", "\n")
