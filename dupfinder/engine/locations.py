"""Where dupfinder keeps its own files. Looked up at each call, so the environment decides."""

import os
from pathlib import Path

import platformdirs

_NAME = "dupfinder"


def cache_folder() -> Path:
    return platformdirs.user_cache_path(_NAME, appauthor=False)


def settings_folder() -> Path:
    return platformdirs.user_config_path(_NAME, appauthor=False)


def data_folder() -> Path:
    return platformdirs.user_data_path(_NAME, appauthor=False)


def log_folder() -> Path:
    return platformdirs.user_log_path(_NAME, appauthor=False)


def own_folders() -> list[str]:
    return [str(folder()) for folder in (cache_folder, settings_folder, data_folder, log_folder)]


def personal_folders() -> list[str]:
    """The home, and those that the system makes in it, with names in the user's language."""
    folders = (
        *(
            os.path.expanduser("~"),
            platformdirs.user_documents_dir(),
            platformdirs.user_desktop_dir(),
        ),
        *(
            platformdirs.user_pictures_dir(),
            platformdirs.user_music_dir(),
            platformdirs.user_videos_dir(),
        ),
    )
    return [*map(os.path.realpath, folders), downloads_folder()]


def downloads_folder() -> str:
    return os.path.realpath(platformdirs.user_downloads_dir())


def home_trash() -> Path:
    """The freedesktop.org trash of the home drive."""
    return platformdirs.user_data_path() / "Trash"


def private_file(path: Path) -> Path:
    """Make sure that the file exists, created readable by this user alone."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)
    return path
