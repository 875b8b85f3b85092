"""From a seed to findings: cases, the processes that judge them, the run folder and the corpus."""
