"""The Arm cores that the cycle model times and the code generator schedules for: a file each.

Build-time generators import this folder as `cores`, so it needs only the standard library.
"""

from .core import Core, Cost, MissingFeatureError, load, names

__all__ = ["Core", "Cost", "MissingFeatureError", "load", "names"]
