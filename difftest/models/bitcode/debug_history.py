"""Older layouts of debug-info records, each rewritten as the operands that LLVM 22 would have written.

A record's age is told by the version in its header or, where nobody thought to add one, by its length.
"""

from collections.abc import Callable

from difftest.ir.bitcode.codes import MetadataCode
from difftest.ir.bitcode.metadata_layouts import LAYOUTS
from difftest.models.bitcode.bitstream import MASK32, MASK64
from difftest.models.bitcode.errors import Malformed, require

_UNBOUNDED = (
    *(MetadataCode.GENERIC_DEBUG, MetadataCode.ENUMERATOR, MetadataCode.FIXED_POINT_TYPE),
    *(MetadataCode.SUBRANGE, MetadataCode.GENERIC_SUBRANGE, MetadataCode.COMMON_BLOCK),
)
# Here any nonzero header means `distinct`; elsewhere bit 0 does.
_WHOLE_HEADER = {
    *(MetadataCode.LOCATION, MetadataCode.GENERIC_DEBUG, MetadataCode.MODULE, MetadataCode.FILE),
    *(MetadataCode.LEXICAL_BLOCK, MetadataCode.LEXICAL_BLOCK_FILE, MetadataCode.MACRO),
    *(MetadataCode.MACRO_FILE, MetadataCode.TEMPLATE_TYPE, MetadataCode.TEMPLATE_VALUE),
    *(MetadataCode.GLOBAL_VAR_EXPR, MetadataCode.OBJC_PROPERTY, MetadataCode.IMPORTED_ENTITY),
}

_OLD_MAIN_SUBPROGRAM = 1 << 21
_LOCAL, _DEFINITION, _OPTIMIZED, _MAIN_SUBPROGRAM = 4, 8, 16, 256
_DEREF, _CONSTU, _MINUS, _PLUS, _PLUS_UCONST, _BIT_PIECE, _FRAGMENT = 6, 0x10, 0x1C, 0x22, 0x23, 0x9D, 0x1000


def moderniser(code: int, is_lossless: bool) -> Callable[[list[int]], list[int]]:
    """For records of one kind. The result's header has bit 0 set just if the node is distinct."""
    layout, rewrite, has_whole_header = LAYOUTS[code], _REWRITERS.get(code), code in _WHOLE_HEADER
    shortest, longest = layout.shortest, MASK32 if code in _UNBOUNDED else len(layout.fields) + 1
    if code == MetadataCode.DERIVED_TYPE and not is_lossless:
        rewrite = _without_annotations

    def modernised(operands: list[int]) -> list[int]:
        if has_whole_header and operands[0]:
            operands[0] = 1
        if rewrite:
            operands = rewrite(operands)
        if not shortest <= len(operands) <= longest:
            raise Malformed(f"a {layout.kind} has the wrong number of operands")
        return operands

    return modernised


def old_signed(number: int) -> int:
    """Debug info had its own way to put the sign in the lowest bit."""
    return ~(number >> 1) if number & 1 else number >> 1


def _not_of_length(length: int) -> Callable[[list[int]], list[int]]:
    return lambda old: [] if len(old) == length else old


def _without_annotations(old: list[int]) -> list[int]:
    """LLVM 22 drops those that LLVM 14 to 18 gave a derived type."""
    return old[:13] if len(old) == 14 else old


def _subrange(old: list[int]) -> list[int]:
    """Versions 0 and 1 held plain numbers, which `MetadataReader` fills in."""
    version = old[0] >> 1
    require(version <= 2, "unknown version of DISubrange")
    require(len(old) > 2, "a DISubrange has the wrong number of operands")
    return old if version == 2 else [old[0], old[1] if version else 0, 0, 0, 0]


def _enumerator(old: list[int]) -> list[int]:
    if old[0] & 4:
        return old
    value = old_signed(old[1])
    word = value << 1 if value >= 0 else (-value << 1 | 1) & MASK64
    return [old[0], 64, old[2], word]


def _string_type(old: list[int]) -> list[int]:
    return [*old[:5], 0, *old[5:]] if len(old) == 8 else old


def _composite_type(old: list[int]) -> list[int]:
    return old[:18] if len(old) == 19 else old


def _module(old: list[int]) -> list[int]:
    return [old[0], 0, *old[1:5], old[5], 0] if len(old) < 8 else old


def _compile_unit(old: list[int]) -> list[int]:
    return [1, *old[1:]]


def _subprogram(old: list[int]) -> list[int]:
    require(18 <= len(old) <= 22, "a DISubprogram has the wrong number of operands")
    has_unit, has_own_flags = old[0] & 2, old[0] & 4
    require(has_unit or not has_own_flags, "a DISubprogram has an impossible header")
    new = old[:21]
    if not has_own_flags:
        require(len(old) > 18 or not has_unit, "a DISubprogram has no unit")
        own_flags = (
            old[11] & 3 | _LOCAL * bool(old[7]) | _DEFINITION * bool(old[8]) | _OPTIMIZED * bool(old[14])
        )
        unit, rest = old[15] if has_unit else 0, old[15:] if len(old) == 18 else old[16:21]
        new = [*old[:7], old[9], old[10], own_flags, old[12], old[13], unit, *rest]
        new += [0] * (18 - len(new))
    if new[11] & _OLD_MAIN_SUBPROGRAM:
        new[11] &= ~_OLD_MAIN_SUBPROGRAM
        new[9] |= _MAIN_SUBPROGRAM
    new[0] |= bool(new[9] & _DEFINITION)
    return new


def _namespace(old: list[int]) -> list[int]:
    return [old[0], old[1], old[3]] if len(old) == 5 else old  # it had a file and a line


def _template_value(old: list[int]) -> list[int]:
    return [*old[:4], 0, old[4]] if len(old) == 5 else old


def _global_variable(old: list[int]) -> list[int]:
    version = old[0] >> 1
    require(version <= 2 and 11 <= len(old) <= 13, "bad DIGlobalVariable")
    if version == 2:
        return old
    require(version or sum(old[11:12]) <= MASK32, "the alignment is too large")
    return [*old[:9], old[10], 0, sum(old[11:12])]  # operand 9 was the variable itself


def _local_variable(old: list[int]) -> list[int]:
    require(8 <= len(old) <= 10, "a DILocalVariable has the wrong number of operands")
    if old[0] & 2:
        require(old[8] <= MASK32, "the alignment is too large")
        return old
    return [old[0], *old[2:9], 0] if len(old) > 8 else [*old, 0]  # it had a tag


def _imported_entity(old: list[int]) -> list[int]:
    return [*old[:4], 0, old[5]] if len(old) == 6 else old  # a line means nothing without a file


def _assign_id(old: list[int]) -> list[int]:
    require(old[0] & 1, "a DIAssignID must be distinct")
    return old


_REWRITERS: dict[int, Callable[[list[int]], list[int]]] = {
    MetadataCode.LOCATION: _not_of_length(7),
    MetadataCode.FILE: _not_of_length(4),
    MetadataCode.SUBRANGE: _subrange,
    MetadataCode.ENUMERATOR: _enumerator,
    MetadataCode.STRING_TYPE: _string_type,
    MetadataCode.COMPOSITE_TYPE: _composite_type,
    MetadataCode.MODULE: _module,
    MetadataCode.COMPILE_UNIT: _compile_unit,
    MetadataCode.SUBPROGRAM: _subprogram,
    MetadataCode.NAMESPACE: _namespace,
    MetadataCode.TEMPLATE_VALUE: _template_value,
    MetadataCode.GLOBAL_VAR: _global_variable,
    MetadataCode.LOCAL_VAR: _local_variable,
    MetadataCode.IMPORTED_ENTITY: _imported_entity,
    MetadataCode.ASSIGN_ID: _assign_id,
}


def modernised_expression(version: int, numbers: list[int]) -> list[int]:
    require(version <= 3, "unknown version of DIExpression")
    if version < 1 and numbers[-3:-2] == [_BIT_PIECE]:
        numbers[-3] = _FRAGMENT
    if version < 2 and numbers[:1] == [_DEREF]:  # a leading deref was applied last
        end = len(numbers) - 3 * (numbers[-3:-2] == [_FRAGMENT])
        numbers = [*numbers[1:end], _DEREF, *numbers[end:]]
    return _without_immediates(numbers) if version < 3 else numbers


def _without_immediates(old: list[int]) -> list[int]:
    """Plus and minus once carried their right operand, unlike DWARF's."""
    new: list[int] = []
    at = 0
    while at < len(old):
        operation = old[at]
        size = {_CONSTU: 2, _MINUS: 2, _PLUS: 2, _FRAGMENT: 3}.get(operation, 1)
        arguments = old[at + 1 : at + size]
        if operation == _MINUS:
            new += [_CONSTU, *arguments, _MINUS]
        else:
            new += [_PLUS_UCONST if operation == _PLUS else operation, *arguments]
        at += size
    return new
