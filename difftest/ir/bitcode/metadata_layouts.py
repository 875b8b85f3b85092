"""Which operand of a debug-info record holds which field, in the form that LLVM 22 writes.

Operand 0 is always a header: bit 0 says `distinct`, and the other bits give the record's version or
a field too small for an operand of its own. The fields follow, named as in the text form. Older
writers left off trailing fields, which is why each layout has a shortest length.
"""

from enum import Enum, auto
from typing import NamedTuple

from difftest.ir.bitcode.codes import MetadataCode


class Stored(Enum):
    """How a field is stored in its operand."""

    NODE = auto()  # metadata id + 1, or 0 for none
    TYPE = auto()  # as NODE; before LLVM 3.9 it could be the identifier of a composite type
    STRING = auto()  # as NODE, and must be a string
    SIZE = auto()  # as NODE if the header has the layout's `size_bit`, else a number of bits
    NUMBER = auto()  # 32 bits
    SIGNED = auto()  # 32 bits, sign-extended
    WIDE = auto()  # 64 bits
    BOOL = auto()
    OPTIONAL = auto()  # the number + 1, or 0 for none
    SPECIAL = auto()  # see the comment on the layout


class Layout(NamedTuple):
    kind: str
    header: int  # what LLVM 22 writes, `distinct` and small fields aside
    shortest: int  # in operands, the header included
    fields: tuple[tuple[str, Stored], ...]
    size_bit: int = 0


def _layout(kind: str, header: int, shortest: int, fields: str, size_bit: int = 0) -> Layout:
    """`fields` lists `name:how`, where a bare name is a NODE."""
    pairs = (field.partition(":")[::2] for field in fields.split())
    stored = tuple((name, Stored[how.upper() or "NODE"]) for name, how in pairs)
    return Layout(kind, header, shortest, stored, size_bit)


LAYOUTS: dict[int, Layout] = {
    # `scope` is a metadata id with nothing added.
    MetadataCode.LOCATION: _layout(
        "DILocation", 0, 5,
        "line:number column:number scope:special inlinedAt isImplicitCode:bool atomGroup:wide "
        "atomRank:number",
    ),
    # `version` is 0. The node's operands follow the header string, each a NODE.
    MetadataCode.GENERIC_DEBUG: _layout("GenericDINode", 0, 4, "tag:number version:special header:string"),
    MetadataCode.SUBRANGE: _layout("DISubrange", 2 << 1, 5, "count lowerBound upperBound stride"),
    MetadataCode.GENERIC_SUBRANGE: _layout("DIGenericSubrange", 0, 5, "count lowerBound upperBound stride"),
    # Header bit 1 is `isUnsigned`. `value` is the bit width; its sign-rotated 64-bit words follow the name.
    MetadataCode.ENUMERATOR: _layout("DIEnumerator", 4, 3, "value:special name:string"),
    MetadataCode.BASIC_TYPE: _layout(
        "DIBasicType", 2, 6,
        "tag:number name:string size:size align:number encoding:number flags:number "
        "num_extra_inhabitants:number dataSize:number",
        size_bit=2,
    ),
    # Then the numerator and the denominator, each as (word count << 32 | bit width) and its words.
    MetadataCode.FIXED_POINT_TYPE: _layout(
        "DIFixedPointType", 2, 11,
        "tag:number name:string size:size align:number encoding:number flags:number kind:number "
        "factor:signed",
        size_bit=2,
    ),
    MetadataCode.STRING_TYPE: _layout(
        "DIStringType", 2, 9,
        "tag:number name:string stringLength stringLengthExpression stringLocationExpression size:size "
        "align:number encoding:number",
        size_bit=2,
    ),
    # `ptrAuth` packs the fields of POINTER_AUTHENTICATION.
    MetadataCode.DERIVED_TYPE: _layout(
        "DIDerivedType", 2, 12,
        "tag:number name:string file line:number scope:type baseType:type size:size align:number "
        "offset:size flags:number extraData:type dwarfAddressSpace:optional annotations ptrAuth:special",
        size_bit=2,
    ),
    MetadataCode.SUBRANGE_TYPE: _layout(
        "DISubrangeType", 2, 13,
        "name:string file line:number scope size:size align:number flags:number baseType:type lowerBound "
        "upperBound stride bias",
        size_bit=2,
    ),
    # Without header bit 1, other nodes may refer to this one by its identifier. `enumKind` is NO_ENUM_KIND
    # for none.
    MetadataCode.COMPOSITE_TYPE: _layout(
        "DICompositeType", 2 | 4, 16,
        "tag:number name:string file line:number scope:type baseType:type size:size align:number "
        "offset:size flags:number elements runtimeLang:number vtableHolder:type templateParams "
        "identifier:string discriminator dataLocation associated allocated rank annotations "
        "num_extra_inhabitants:number specification enumKind:special bitStride",
        size_bit=4,
    ),
    # Without header bit 1, `types` may hold identifiers of composite types.
    MetadataCode.SUBROUTINE_TYPE: _layout("DISubroutineType", 2, 3, "flags:number types cc:number"),
    MetadataCode.MODULE: _layout(
        "DIModule", 0, 8,
        "file scope name:string configMacros:string includePath:string apinotes:string line:number "
        "isDecl:bool",
    ),
    MetadataCode.FILE: _layout(
        "DIFile", 0, 3, "filename:string directory:string checksumkind:number checksum:string source:string"
    ),
    # With VERSIONED_LANGUAGE set, `language` is a `sourceLanguageName`. `subprograms` is 0.
    MetadataCode.COMPILE_UNIT: _layout(
        "DICompileUnit", 0, 14,
        "language:special file producer:string isOptimized:bool flags:string runtimeVersion:number "
        "splitDebugFilename:string emissionKind:number enums retainedTypes subprograms:special globals "
        "imports dwoId:wide macros splitDebugInlining:bool debugInfoForProfiling:bool nameTableKind:number "
        "rangesBaseAddress:bool sysroot:string sdk:string sourceLanguageVersion:number",
    ),
    MetadataCode.SUBPROGRAM: _layout(
        "DISubprogram", 2 | 4, 18,
        "scope:type name:string linkageName:string file line:number type scopeLine:number "
        "containingType:type spFlags:number virtualIndex:number flags:number unit templateParams "
        "declaration retainedNodes thisAdjustment:signed thrownTypes annotations targetFuncName:string "
        "keyInstructions:bool",
    ),
    MetadataCode.LEXICAL_BLOCK: _layout("DILexicalBlock", 0, 5, "scope file line:number column:number"),
    MetadataCode.LEXICAL_BLOCK_FILE: _layout("DILexicalBlockFile", 0, 4, "scope file discriminator:number"),
    MetadataCode.COMMON_BLOCK: _layout(
        "DICommonBlock", 0, 6, "scope declaration name:string file line:number"
    ),
    # Header bit 1 is `exportSymbols`.
    MetadataCode.NAMESPACE: _layout("DINamespace", 0, 3, "scope name:string"),
    MetadataCode.MACRO: _layout("DIMacro", 0, 5, "type:number line:number name:string value:string"),
    MetadataCode.MACRO_FILE: _layout("DIMacroFile", 0, 5, "type:number line:number file nodes"),
    MetadataCode.TEMPLATE_TYPE: _layout(
        "DITemplateTypeParameter", 0, 3, "name:string type:type defaulted:bool"
    ),
    MetadataCode.TEMPLATE_VALUE: _layout(
        "DITemplateValueParameter", 0, 6, "tag:number name:string type:type defaulted:bool value"
    ),
    MetadataCode.GLOBAL_VAR: _layout(
        "DIGlobalVariable", 2 << 1, 12,
        "scope name:string linkageName:string file line:number type:type isLocal:bool isDefinition:bool "
        "declaration templateParams align:number annotations",
    ),
    MetadataCode.LOCAL_VAR: _layout(
        "DILocalVariable", 2, 9,
        "scope name:string file line:number type:type arg:number flags:number align:number annotations",
    ),
    # Header bit 1 is `isArtificial`. `coroSuspendIdx` is NO_SUSPEND_INDEX for none.
    MetadataCode.LABEL: _layout(
        "DILabel", 0, 5, "scope name:string file line:number column:number coroSuspendIdx:special"
    ),
    # The DWARF operations follow the header.
    MetadataCode.EXPRESSION: _layout("DIExpression", 3 << 1, 1, ""),
    MetadataCode.GLOBAL_VAR_EXPR: _layout("DIGlobalVariableExpression", 0, 3, "var expr"),
    MetadataCode.OBJC_PROPERTY: _layout(
        "DIObjCProperty", 0, 8,
        "name:string file line:number setter:string getter:string attributes:number type:type",
    ),
    MetadataCode.IMPORTED_ENTITY: _layout(
        "DIImportedEntity", 0, 6, "tag:number scope entity:type line:number name:string file elements"
    ),
    MetadataCode.ASSIGN_ID: _layout("DIAssignID", 0, 1, ""),
}  # fmt: skip

# The fields that `ptrAuth` packs, each with its lowest bit and its width.
POINTER_AUTHENTICATION = (
    ("ptrAuthKey", 0, 4),
    ("ptrAuthIsAddressDiscriminated", 4, 1),
    ("ptrAuthExtraDiscriminator", 5, 16),
    ("ptrAuthIsaPointer", 21, 1),
    ("ptrAuthAuthenticatesNullValues", 22, 1),
)
NO_ENUM_KIND = 0xFFFFFFFF
NO_SUSPEND_INDEX = (1 << 64) - 1
VERSIONED_LANGUAGE = 1 << 63
