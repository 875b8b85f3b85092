"""Symbol tables, which give a value a free name the way that LLVM does."""

from difftest.ir.values import Value

MAX_LOCAL_NAME = 1024


class Names:
    """The names in one scope. A name that is taken gets the next number of one counter for the scope."""

    def __init__(self, separator: str = "") -> None:
        self._separator = separator
        self._counter = 0
        self._values: dict[str, Value] = {}

    def get(self, name: str) -> Value | None:
        return self._values.get(name)

    def give(self, value: Value, name: str) -> None:
        """Rename `value`. The empty name frees the one it had."""
        if value.name == name:
            return
        self._values.pop(value.name, None)
        free = name
        while free in self._values:
            self._counter += 1
            free = f"{name}{self._separator}{self._counter}"
        value.name = free
        if free:
            self._values[free] = value
