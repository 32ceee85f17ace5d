"""Find identical files and near-duplicate documents."""

# Lazy, so that the command can set up its process before NumPy starts.
lazy from .api import DupfinderError, scan

__all__ = ["DupfinderError", "__version__", "scan"]
__version__ = "0.1.0"
