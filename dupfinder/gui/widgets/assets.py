"""Where the icons and the style sheet are."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[2]
# Inside the package once it is built, and beside it in a checkout.
RESOURCES = next(p for p in (_PACKAGE / "resources", _PACKAGE.parent / "resources") if p.is_dir())
