"""Faults planted in the bitcode reader."""

from ci.faults import Fault
from difftest.models.bitcode import (
    arithmetic,
    attribute_arguments,
    attributes,
    bitstream,
    body,
    calls,
    constants,
    control,
    debug_history,
    expressions,
    function,
    globals,
    memory,
    operators,
)

COMMON_FAULTS = [
    Fault("negative numbers are off by one", bitstream.signed, "-(number >> 1)", "~(number >> 1)"),
    Fault("char6 arrays are not decoded", bitstream.Cursor._array, "if encoding == _CHAR6", "if False"),
    Fault("operand ids are always relative", body.Body.__init__, "state.version > 0", "True"),
    Fault("a phi's operands are unsigned", arithmetic._phi, "signed(operand)", "operand >> 1"),
    Fault("select swaps its arms", arithmetic._select, "if_true, if_false, o", "if_false, if_true, o"),
    Fault(
        "a branch swaps its targets", control._branch, "body.block(operands[1])", "body.block(operands[0])"
    ),
    Fault(
        "a landingpad is never a cleanup",
        control._landing_pad,
        "bool(operands.popleft())",
        "operands.popleft() > 1",
    ),
    Fault("an old inbounds gep loses its flag", memory._getelementptr, "(old_flags, MASK32)", "(0, MASK32)"),
    Fault("reassoc is lost", operators.flags, "0xFF", "0x7F"),
    Fault("cmpxchg is never weak", memory._cmpxchg, "bool(rest[1])", "False"),
    Fault("tail calls are plain calls", calls._call, "call.tail = kind", "pass"),
    Fault(
        "an invoke's convention is shifted",
        calls._invoke,
        "attributes_id, bits)",
        "attributes_id, bits >> 1)",
    ),
    Fault("x86_fp80 is read like fp128", constants._float, "lane is ir.X86_FP80", "False"),
    Fault("expanded expressions are misnamed", expressions._expression, '"constexpr")', '"expr")'),
    Fault("nocapture is dropped", attributes._Group.add_flag, 'self.attributes["captures"] = "none"', "pass"),
    Fault(
        "a repeated location is dropped",
        function.FunctionReader._same_location,
        "if self._location",
        "if False",
    ),
    Fault("old subprograms are never local", debug_history._subprogram, "bool(old[7])", "bool(old[7] > 1)"),
]
# These need an old form that few generated files have, so the tests leave them to the benchmark.
RARE_FAULTS = [
    Fault("old memory effects leave out errno", attribute_arguments._memory, "& 0x3F", "& 0x0F"),
    Fault(
        "old linkages import nothing",
        globals._set_linkage,
        'DLL_STORAGE.get(number, "")',
        'DLL_STORAGE.get(0, "")',
    ),
]
FAULTS = COMMON_FAULTS + RARE_FAULTS
