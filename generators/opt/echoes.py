"""Code that is written twice, nearly alike: what is hoisted, sunk, merged, or found to be redundant."""

from collections.abc import Callable, Iterator

from difftest.ir.choices import Choices
from generators.opt.function import Function

_SLIP = 0.04


class _Echo(Choices):
    """Repeats the choices that it has heard. A flag or a number that slips leaves the rest in step."""

    def __init__(self, source: Choices) -> None:
        super().__init__()
        self._source, self.features = source, source.features
        self._heard: list[tuple[object, int]] = []
        self._pending: Iterator[tuple[object, int]] = iter(())

    def rewind(self) -> None:
        self._pending, self._heard = iter(self._heard), []

    def _answer(self, question: object, fresh: int) -> int:
        asked, answer = next(self._pending, (None, fresh))
        self._heard.append(
            (question, answer if asked == question and not self._source.chance(_SLIP) else fresh)
        )
        return self._heard[-1][1]

    def below(self, bound: int) -> int:
        return self._answer(bound, self._source.below(bound))

    def chance(self, probability: float) -> bool:
        return bool(self._answer(("chance", probability), self._source.chance(probability)))

    def feature(self, name: str, probability: float = 0.5) -> bool:
        return self._source.feature(name, probability)


def echoed(function: Function, write: Callable[[], object]) -> Callable[[], None]:
    """Each call writes nearly what the last one did."""
    echo = _Echo(function.choices)

    def again() -> None:
        outer = function.choices
        function.choices = function.grammar.choices = echo
        write()
        function.choices = function.grammar.choices = outer
        echo.rewind()

    return again
