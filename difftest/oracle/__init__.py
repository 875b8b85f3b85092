"""Real LLVM, always in another process, so that its crashes and hangs are results and not the end."""

from difftest.oracle.faults import LlvmCrash, LlvmFault, LlvmHang, LlvmInvalidOutput, LlvmRefusal
from difftest.oracle.llvm import Limits, Llvm

__all__ = ["Limits", "Llvm", "LlvmCrash", "LlvmFault", "LlvmHang", "LlvmInvalidOutput", "LlvmRefusal"]
