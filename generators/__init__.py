"""Random inputs for each target. They import only `difftest.ir` and are found by entry point."""
