"""The reducer: it turns an input that shows a fault into the simplest one it can find that shows the same.

`order` says what "simpler" means, `passes` and `records` propose changes, `search` tries them, and `plan`
says in which order. `finding` judges candidates with a target's check and `script` with a user's program.
"""

from difftest.reduce.finding import reduce_case

__all__ = ["reduce_case"]
