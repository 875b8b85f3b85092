"""Differential testing and fuzzing of LLVM against pure-Python models."""

__version__ = "0.3.0"
