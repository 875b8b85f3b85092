"""How bitcode numbers the keywords of the text form: opcodes, flags, linkages and attributes.

A tuple is indexed by the stored number. Where LLVM reads several numbers as one keyword, the table is
a dict and the number that LLVM writes today comes last, so inverting the dict gives it.
"""

from enum import IntEnum

CASTS = (
    "trunc", "zext", "sext", "fptoui", "fptosi", "uitofp", "sitofp", "fptrunc", "fpext", "ptrtoint",
    "inttoptr", "bitcast", "addrspacecast", "ptrtoaddr",
)  # fmt: skip
INTEGER_BINARY = (
    "add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor",
)  # fmt: skip
FLOAT_BINARY = {0: "fadd", 1: "fsub", 2: "fmul", 4: "fdiv", 6: "frem"}
FLOAT_PREDICATES = (
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule",
    "une", "true",
)  # fmt: skip
INTEGER_PREDICATES = dict(enumerate(("eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"), 32))
ATOMIC_OPERATIONS = (
    "xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "fadd", "fsub", "fmax",
    "fmin", "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat", "fmaximum", "fminimum",
)  # fmt: skip
ORDERINGS = ("", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst")
FIXED_SYNC_SCOPES = ("singlethread", "")
# What a cmpxchg did on failure before it could say, where that is not what it does on success.
IMPLIED_FAILURE_ORDERINGS = {"release": "monotonic", "acq_rel": "acquire"}
ASM_KEYWORDS = ("sideeffect", "alignstack", "inteldialect", "unwind")  # lowest bit first

# Flags by opcode, lowest bit first.
_WRAPPING = ("nuw", "nsw")
OPCODE_FLAGS = {
    **dict.fromkeys(("add", "sub", "mul", "shl", "trunc"), _WRAPPING),
    **dict.fromkeys(("udiv", "sdiv", "lshr", "ashr"), ("exact",)),
    **dict.fromkeys(("zext", "uitofp"), ("nneg",)),
    "or": ("disjoint",),
    "icmp": ("samesign",),
    "getelementptr": ("inbounds", "nusw", "nuw"),
}
# Bit 0 is the old way to say that all the others are set.
FAST_MATH_FLAGS = ("fast", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc")

# The second operand of a call: these bits, and the calling convention shifted left by one.
CALL_TAIL = 1
CALL_MUSTTAIL = 1 << 14
CALL_EXPLICIT_TYPE = 1 << 15
CALL_NOTAIL = 1 << 16
CALL_HAS_FAST_MATH = 1 << 17
INVOKE_EXPLICIT_TYPE = 1 << 13  # here the convention is not shifted
MAX_CALLING_CONVENTION = 1023

# The fourth operand of an alloca: these bits, and log2(alignment) + 1 in bits 0-4 and 8-10.
ALLOCA_INALLOCA = 1 << 5
ALLOCA_EXPLICIT_TYPE = 1 << 6
ALLOCA_SWIFTERROR = 1 << 7

BUNDLE_METADATA_MARKER = 0x80000000  # the next operand of the bundle is metadata
CASE_RANGE_SWITCH_MAGIC = 0x4B5  # in bits 16 and up of the first operand of LLVM 3.3's switch

LINKAGES = {
    5: "external", 6: "external", 15: "external", 13: "private", 14: "private",
    1: "weak", 10: "weak_odr", 4: "linkonce", 11: "linkonce_odr",
    0: "external", 2: "appending", 3: "internal", 7: "extern_weak", 8: "common", 9: "private",
    12: "available_externally", 16: "weak", 17: "weak_odr", 18: "linkonce", 19: "linkonce_odr",
}  # fmt: skip
LINKAGES_WITH_IMPLICIT_COMDAT = (1, 4, 10, 11)
LINKAGES_WITH_DLL_STORAGE = {5: "dllimport", 6: "dllexport"}
VISIBILITIES = ("default", "hidden", "protected")
DLL_STORAGE = ("", "dllimport", "dllexport")
THREAD_LOCAL_MODES = ("", "generaldynamic", "localdynamic", "initialexec", "localexec")
UNNAMED_ADDR = ("", "unnamed_addr", "local_unnamed_addr")
CODE_MODELS = ("", "tiny", "small", "kernel", "medium", "large")
COMDAT_KINDS = {1: "any", 2: "exactmatch", 3: "largest", 4: "nodeduplicate", 5: "samesize"}
SANITIZER_FLAGS = (
    "no_sanitize_address", "no_sanitize_hwaddress", "sanitize_memtag", "sanitize_address_dyninit",
)  # fmt: skip

# Which part of a function an attribute group describes. Parameter n is n + 1.
RETURN_INDEX = 0
FUNCTION_INDEX = 0xFFFFFFFF


class AttributeForm(IntEnum):
    """What starts each attribute of a group, and so what follows."""

    FLAG = 0  # kind
    INTEGER = 1  # kind, value
    KEY = 3  # characters, 0
    KEY_AND_VALUE = 4  # characters, 0, characters, 0
    TYPE_OMITTED = 5  # kind
    TYPE = 6  # kind, type id
    RANGE = 7  # kind, bit width, lower, upper
    RANGE_LIST = 8  # kind, count, bit width, (lower, upper) x count


_ATTRIBUTES_IN_ORDER = """
    align alwaysinline byval inlinehint inreg minsize naked nest noalias nobuiltin
    nocapture noduplicate noimplicitfloat noinline nonlazybind noredzone noreturn nounwind optsize readnone
    readonly returned returns_twice signext alignstack ssp sspreq sspstrong sret sanitize_address
    sanitize_thread sanitize_memory uwtable zeroext builtin cold optnone inalloca nonnull jumptable
    dereferenceable dereferenceable_or_null convergent safestack argmemonly swiftself swifterror norecurse
    inaccessiblememonly inaccessiblemem_or_argmemonly allocsize writeonly speculatable strictfp
    sanitize_hwaddress nocf_check optforfuzzing shadowcallstack speculative_load_hardening immarg
    willreturn nofree nosync sanitize_memtag preallocated nomerge null_pointer_is_valid noundef byref
    mustprogress nocallback hot noprofile vscale_range swiftasync nosanitize_coverage elementtype
    disable_sanitizer_instrumentation nosanitize_bounds allocalign allocptr allockind presplitcoroutine
    fn_ret_thunk_extern skipprofile memory nofpclass optdebug writable coro_only_destroy_when_complete
    dead_on_unwind range sanitize_numerical_stability initializes hybrid_patchable sanitize_realtime
    sanitize_realtime_blocking coro_elide_safe noext nodivergencesource sanitize_type captures
    dead_on_return sanitize_alloc_token nocreateundeforpoison
"""
ATTRIBUTE_KINDS = dict(enumerate(_ATTRIBUTES_IN_ORDER.split(), 1))
TYPE_ATTRIBUTES = ("byref", "byval", "elementtype", "inalloca", "preallocated", "sret")

# `memory` has two bits (read, write) for each of: arguments, inaccessible, errno, other, target 0 and
# target 1. The top byte is a version; version 0 has only arguments, inaccessible and other.
MEMORY_VERSION_SHIFT = 56
# The function attributes that `memory` replaced, as the effects that each one allows.
OLD_MEMORY_ATTRIBUTES = {
    "readnone": 0x000,
    "readonly": 0x555,
    "writeonly": 0xAAA,
    "argmemonly": 0x003,
    "inaccessiblememonly": 0x00C,
    "inaccessiblemem_or_argmemonly": 0x00F,
}
ANY_MEMORY = 0xFFF

# Before LLVM 3.3 a set of attributes was one integer. These are its bits; bits 16-31 hold the
# alignment, and bits 37-39 hold log2(stack alignment) + 1.
OLD_ATTRIBUTE_BITS = {
    0: "zeroext", 1: "signext", 2: "noreturn", 3: "inreg", 4: "sret", 5: "nounwind", 6: "noalias",
    7: "byval", 8: "nest", 9: "readnone", 10: "readonly", 11: "noinline", 12: "alwaysinline",
    13: "optsize", 14: "ssp", 15: "sspreq", 32: "nocapture", 33: "noredzone", 34: "noimplicitfloat",
    35: "naked", 36: "inlinehint", 40: "returns_twice", 41: "uwtable", 42: "nonlazybind",
    43: "sanitize_address", 44: "minsize", 45: "noduplicate", 46: "sspstrong", 47: "sanitize_thread",
    48: "sanitize_memory", 49: "nobuiltin", 50: "returned", 51: "cold",
}  # fmt: skip
