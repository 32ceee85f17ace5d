"""Everything but the window and the command. It imports no Qt.

The front ends use only the names in __init__.pyi. Each is imported when it is first asked for, so
that a scan does not wait for the clean-up's code, nor a worker for the scan's.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
