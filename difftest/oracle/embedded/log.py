"""What LLVM writes to a worker's standard error, which is a file."""

import os


def take_stderr() -> str:
    """All that LLVM has written (for `-debug-only`, say) since the job began or this was last called."""
    size = os.fstat(2).st_size
    if not size:
        return ""
    written = os.pread(2, size, 0)
    os.ftruncate(2, 0)
    os.lseek(2, 0, os.SEEK_SET)
    return written.decode(errors="replace")
