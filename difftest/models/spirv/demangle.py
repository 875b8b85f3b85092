"""Just enough Itanium C++ demangling to recognise builtins.

OpenCL overloads its builtins, so `vload4` on floats is called `_Z6vload4mPU3AS1Kf`. With opaque pointers
that name is the only place that still says "pointer to float". The back end reads it from the demangled
text, `vload4(unsigned long, float const AS1*)`, so the spelling here follows LLVM's demangler wherever it
decides the function's name or how a parameter begins.
"""

from __future__ import annotations

import re

_BASIC = {
    "v": "void", "w": "wchar_t", "b": "bool", "c": "char", "a": "signed char", "h": "unsigned char",
    "s": "short", "t": "unsigned short", "i": "int", "j": "unsigned int", "l": "long", "m": "unsigned long",
    "x": "long long", "y": "unsigned long long", "n": "__int128", "o": "unsigned __int128", "f": "float",
    "d": "double", "e": "long double", "g": "__float128", "z": "...", "Dh": "half", "DF16_": "_Float16",
    "DF16b": "std::bfloat16_t", "Dn": "std::nullptr_t", "Da": "auto", "Di": "char32_t", "Ds": "char16_t",
    "Du": "char8_t",
}  # fmt: skip
_STANDARD = {
    "a": "allocator", "b": "basic_string", "s": "string", "i": "istream", "o": "ostream", "d": "iostream",
}  # fmt: skip
_BASIC_CODE = "|".join(_BASIC)
_QUALIFIERS = {"K": " const", "V": " volatile", "r": " restrict"}
_DECLARATORS = {"P": "*", "R": "&", "O": "&&"}
_LONGEST_NAME = 10_000


class _Unreadable(Exception):
    """The name is malformed, or uses a corner of the grammar that no builtin needs."""


def demangle(symbol: str) -> str | None:
    """The C++ declaration that `symbol` encodes, or None if it cannot be read."""
    try:
        return _Demangler(symbol).declaration()
    except (_Unreadable, IndexError, RecursionError):
        return None


class _Demangler:
    def __init__(self, symbol: str) -> None:
        self.symbol = symbol
        self.position = len("_Z")
        self.substitutions: list[str] = []
        self.template_arguments: list[str] = []

    def accept(self, pattern: str) -> re.Match[str] | None:
        found = re.compile(pattern).match(self.symbol, self.position)
        if found:
            self.position = found.end()
        return found

    def remember(self, text: str) -> str:
        if len(text) > _LONGEST_NAME:  # substitutions can double the text at each step
            raise _Unreadable
        self.substitutions.append(text)
        return text

    def declaration(self) -> str:
        name = self.name()
        if self.accept("$|(?=E)"):
            return name
        arguments = self.template_arguments
        if name.endswith(">"):  # only templates encode their result type
            name = f"{self.type(arguments)} {name}"
        parameters = []
        while not self.accept(r"$|(?=[.E])"):
            parameters.append(self.type(arguments))
        return f"{name}({'' if parameters == ['void'] else ', '.join(parameters)})"

    def name(self) -> str:
        if self.accept("N[rVK]*[RO]?"):
            return self.nested_name()
        if self.accept("Z"):  # something declared inside a function, such as a lambda
            function = self.declaration()
            self.accept("E")
            local = self.name()
            self.accept(r"_\d|__\d+_")
            return f"{function}::{local}"
        name = ("std::" if self.accept("St") else "") + self.unqualified_name()
        return self.remember(name) + self.template() if self.accept("I") else name

    def nested_name(self) -> str:
        name = "std" if self.accept("St") else self.substitution() or self.remember(self.unqualified_name())
        while not self.accept("E"):
            name = self.remember(
                name + (self.template() if self.accept("I") else f"::{self.unqualified_name()}")
            )
        self.substitutions.pop()  # the whole name counts only when it names a type
        return name

    def unqualified_name(self) -> str:
        if self.accept("cl"):
            return "operator()"
        if self.accept("Ul"):
            parameters = self.arguments_until_end(self.template_arguments)
            self.accept(r"\d*_")
            return f"'lambda'({'' if parameters == ['void'] else ', '.join(parameters)})"
        if special := self.accept("[CD][0-5]|[a-z][a-zA-Z]"):
            return f"operator_{special[0]}"  # constructors and operators are never builtins
        if not (length := self.accept(r"L?(\d{1,5})")):
            raise _Unreadable
        start, self.position = self.position, self.position + int(length[1])
        if self.position > len(self.symbol):
            raise _Unreadable
        identifier = self.symbol[start : self.position]
        return "(anonymous namespace)" if identifier.startswith("_GLOBAL__N") else identifier

    def substitution(self) -> str | None:
        if earlier := self.accept("S([0-9A-Z]*)_"):
            return self.substitutions[int(earlier[1], 36) + 1 if earlier[1] else 0]
        standard = self.accept("S([absiod])")
        return standard and f"std::{_STANDARD[standard[1]]}"

    def template(self) -> str:
        outer = self.template_arguments
        self.template_arguments = self.arguments_until_end(outer)
        return f"<{', '.join(self.template_arguments)}>"

    def arguments_until_end(self, scope: list[str]) -> list[str]:
        arguments = []
        while not self.accept("E"):
            if self.accept("J"):
                arguments.append(", ".join(self.arguments_until_end(scope)))
            elif self.accept("L"):
                self.type(scope)
                if not (literal := self.accept("(n?[0-9a-f]*)E")):
                    raise _Unreadable
                arguments.append(literal[1])
            else:
                arguments.append(self.type(scope))
        return arguments

    def type(self, scope: list[str]) -> str:
        """One type; `scope` holds what the template parameters `T_`, `T0_`, ... stand for."""
        if basic := self.accept(_BASIC_CODE):
            return _BASIC[basic[0]]
        if earlier := self.substitution():
            return self.remember(earlier + self.template()) if self.accept("I") else earlier
        return self.remember(self.compound_type(scope))

    def compound_type(self, scope: list[str]) -> str:
        if declarator := self.accept("[PRO]"):
            return self.type(scope) + _DECLARATORS[declarator[0]]
        if self.accept(r"(?=[rVK]|U\d)"):
            return self.qualified_type(scope)
        if vector := self.accept(r"Dv(\d+)_"):
            return f"{self.type(scope)} vector[{vector[1]}]"
        if array := self.accept(r"A(\d*)_"):
            return f"{self.type(scope)} [{array[1]}]"
        if parameter := self.accept(r"T(\d*)_"):
            return scope[int(parameter[1]) + 1 if parameter[1] else 0]
        if self.accept("Dp"):
            return self.type(scope)
        if self.accept("FY?"):
            result, *parameters = self.arguments_until_end(scope) or [""]
            return f"{result} ({', '.join(parameters)})"
        self.accept("u")
        return self.name()

    def qualified_type(self, scope: list[str]) -> str:
        if self.accept("U"):  # a vendor's qualifier, such as the address space in `U3AS1`
            qualifier = self.unqualified_name()
            return f"{self.qualified_type(scope)} {qualifier}"
        qualifiers = self.accept("r?V?K?")
        assert qualifiers
        return self.type(scope) + "".join(_QUALIFIERS[letter] for letter in reversed(qualifiers[0]))
