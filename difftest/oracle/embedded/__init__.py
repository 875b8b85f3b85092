"""The code that runs inside a worker, next to LLVM. Nothing else imports it, or llvmlite."""
