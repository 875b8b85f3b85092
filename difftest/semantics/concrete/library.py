"""The C library, which LLVM recognises by name.

A transformation may use all that it knows of these functions. The referee carries out the common ones, and
knows the names of the others so as to doubt a difference that involves them.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import Final

from difftest.ir.calls import CallBase
from difftest.ir.types import I1, VOID, FloatType, FunctionType, IntType, PointerType, Type, VectorType
from difftest.semantics.concrete import heap, maths, strings
from difftest.semantics.concrete.machine import Intrinsic, Machine
from difftest.semantics.concrete.operations import evaluate
from difftest.semantics.concrete.values import Datum, Fuzzy, UndefinedBehaviour, signed

_NAMES: Final = re.compile(
    r"""
    (?:_Z[nd]|\?\?|objc_|_IO_).* | __\w+_(?:chk|finite)
  | __(?:cxa_(?:atexit|guard)|(?:sin|cos|sincos)pi|kmpc|isoc|nvvm|str|atomic|small|rust|size_|llvm|exp10)\w*
  | (?:str|stp|wcs|w?mem)[a-z]{2,7}(?:_r|_pattern\d+)? | b(?:cmp|copy|zero)
  | (?:ffs|fls)l{0,2} | ato(?:[if]|ll?) | [hn]to[hn][ls]
  | (?:[mcv]|re|aligned_|pv|vec_(?:[mc]|re))alloc(?:f|array)? | memalign | posix_memalign
  | (?:vec_)?free | _?[eE]xit | abort | atexit | qsort | getenv
  | (?:l{0,2}|c)abs[fl]? | is(?:digit|ascii) | toascii | (?:v?(?:f|s|sn|as|d)?i?)(?:printf|scanf) | perror
  | f?(?:put|get)(?:[cs]|char)(?:_unlocked)? | f(?:d?open|close|read|write|flush|seek|tell|eof|error)\w*
  | open(?:64)? | p?read | p?write | [fl]?stat(?:vfs)?(?:64)? | system | fork | exec[lv]\w* | _ZSt9terminatev
  | access | ch(?:mod|own) | lchown | clearerr | (?:open|close|mk|rm)dir | ctermid | f[gs]etpos | fileno
  | f(?:try|un)?lockfile | [gs]etitimer | getlogin_r | getpwnam | gettimeofday | mktime | p(?:open|close)
  | readlink | realpath | remove | rename | rewind | setv?buf | times | tmpfile(?:64)? | uname | ungetc
  | unlink | unsetenv | utimes?
  | (?: a?(?:sin|cos|tan)(?:h|pi)? | sincos | atan2 | exp(?:2|10|m1)?
      | i?log(?:2|10|1p|b)? | pow | sqrt | cbrt
      | hypot | erfc? | [lt]gamma | ceil | floor | trunc | l{0,2}(?:round|rint) | roundeven | nearbyint
      | f(?:abs|mod|dim|ma|max|min|m(?:ax|in)imum_num) | remainder | remquo | copysign | ldexp | frexp | modf
      | scalbl?n | nan | next(?:after|toward)
    )[fl]?
    """,
    re.VERBOSE,
)
OUTPUT: Final = frozenset(
    ("printf", "fprintf", "puts", "fputs", "putchar", "fputc", "putc", "fwrite", "exit", "abort")
)
"""LLVM may turn one of these into another, but draws no conclusion from a call that it leaves alone."""
_OTHER_NAMES: Final = {
    "fmin": "minnum",
    "fmax": "maxnum",
    "fmod": "frem",
    "scalbn": "ldexp",
    "fminimum_num": "minimumnum",
    "fmaximum_num": "maximumnum",
}
_MATHS_TYPES: Final = {
    **dict.fromkeys(
        (
            *maths.APPROXIMATE,
            "sqrt",
            "fabs",
            "floor",
            "ceil",
            "trunc",
            "round",
            "roundeven",
            "rint",
            "nearbyint",
        ),
        "f:f",
    ),
    **dict.fromkeys(("pow", "atan2", "hypot", "copysign", *_OTHER_NAMES), "f:ff"),
    **dict.fromkeys(("lrint", "llrint", "lround", "llround"), "i:f"),
    **dict.fromkeys(("ldexp", "scalbn"), "f:fi"),
    "fma": "f:fff",
}


def is_library_name(name: str) -> bool:
    return _NAMES.fullmatch(name.removeprefix("\x01")) is not None


def _kind(type: Type) -> str:
    if isinstance(type, IntType):
        return "i" if type.bits >= 16 else "?"
    return (
        "v"
        if type is VOID
        else "p"
        if isinstance(type, PointerType)
        else "f"
        if isinstance(type, FloatType)
        else "?"
    )


def find(name: str, type: FunctionType | None) -> Intrinsic | None:
    """The referee's own version of a function, if it has one of that type."""
    kinds, perform = _FUNCTIONS.get(
        name.removeprefix("__").removesuffix("_finite") if name.endswith("_finite") else name, ("", None)
    )
    if type is None:
        return perform
    is_uniform = len({each for each in type.subtypes if isinstance(each, FloatType)}) < 2
    fits = kinds == f"{_kind(type.result)}:{''.join(map(_kind, type.parameters))}"
    return perform if fits and is_uniform and not type.vararg else None


def find_vector_version(name: str, type: FunctionType) -> Intrinsic | None:
    """Libraries of vector maths put the scalar function's name inside their own. A mask may come last."""
    stem = max((each for each in _MATHS_TYPES if each in name), key=len, default=None)
    lanes = [each.scalar for each in type.subtypes if isinstance(each, VectorType) and each.scalar is not I1]
    if stem and _MATHS_TYPES[stem].replace(":", "") == "".join(map(_kind, lanes)):
        return maths.INTRINSICS[_OTHER_NAMES.get(stem, stem)]
    return None


def _on_integer(
    operation: Callable[[int, int], int | None], machine: Machine, call: CallBase, arguments: list[Datum]
) -> Datum:
    width = machine.shapes[call.operands[0].type].bits
    return evaluate(machine, partial(operation, width), arguments, machine.shapes[call.type].mask, True)


def _on_floats(perform: Intrinsic, machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    """Unlike the intrinsic, the function may branch on its arguments."""
    if machine.is_source and Fuzzy in map(type, arguments):
        raise UndefinedBehaviour("a maths function is given undef or poison")
    return perform(machine, call, arguments)


_INTEGER: Final[dict[str, Callable[[int, int], int | None]]] = {
    **dict.fromkeys(("ffs", "ffsl", "ffsll"), lambda _, x: (x & -x).bit_length()),
    **dict.fromkeys(("fls", "flsl", "flsll"), lambda _, x: x.bit_length()),
    **dict.fromkeys(
        ("abs", "labs", "llabs"), lambda width, x: None if x == 1 << width - 1 else abs(signed(x, width))
    ),
    "isdigit": lambda _, x: int(ord("0") <= x <= ord("9")),
    "isascii": lambda _, x: int(x < 128),
    "toascii": lambda _, x: x & 127,
}
_FUNCTIONS: Final[dict[str, tuple[str, Intrinsic]]] = {
    **strings.FUNCTIONS,
    **{name: ("i:i", partial(_on_integer, operation)) for name, operation in _INTEGER.items()},
    **{
        name + suffix: (kinds, partial(_on_floats, maths.INTRINSICS[_OTHER_NAMES.get(name, name)]))
        for name, kinds in _MATHS_TYPES.items()
        for suffix in ("", "f", "l")
    },
    **dict.fromkeys(("malloc", "_Znwm", "_Znam", "_Znwj", "_Znaj"), ("p:i", heap.allocator((0,)))),
    **dict.fromkeys(("free", "_ZdlPv", "_ZdaPv"), ("v:p", heap.free)),
    **dict.fromkeys(("_ZdlPvm", "_ZdaPvm", "_ZdlPvj", "_ZdaPvj"), ("v:pi", heap.free)),
    "calloc": ("p:ii", heap.allocator((0, 1), zeroed=True)),
    "realloc": ("p:pi", heap.allocator((1,), old=0)),
    "aligned_alloc": ("p:ii", heap.allocator((1,), align=0)),
}
