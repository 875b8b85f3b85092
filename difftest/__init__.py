"""Differential testing and fuzzing of LLVM against pure-Python models."""

__version__ = "0.2.0"
