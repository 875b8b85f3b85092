"""Faults planted in the SPIR-V model: at least one for each of its rules, and for each of its mechanisms."""

from ci.faults import Fault
from difftest.models.spirv import (
    addressing,
    backward,
    builtins,
    constants,
    deduction,
    demands,
    forward,
    ledger,
    lowering,
    parameters,
    repair,
    search,
    typed,
)
from difftest.models.spirv.rules import Rule

_origin = search._Search.by_origin

BY_RULE = {
    Rule.ALLOCA: Fault("an alloca says nothing", _origin, "value.allocated_type", "None"),
    Rule.GEP: Fault(
        "a GEP keeps its source type", search._Search.of_gep, "result_element_type", "source_type"
    ),
    Rule.BYTE_OFFSET: Fault(
        "a byte offset always means the first field", addressing.member_at, "fields.field_at(remaining)", "0"
    ),
    Rule.LOAD: Fault(
        "a loaded pointer says nothing", _origin, "pointee_of(self.ledger.pointee(value.pointer))", "None"
    ),
    Rule.GLOBAL: Fault(
        "initialisers are ignored",
        _origin,
        "(yield self.detailed(initializer, value.value_type))",
        "value.value_type",
    ),
    Rule.FUNCTION: Fault("a function points to i8", _origin, "value.function_type", "I8"),
    Rule.CAST: Fault(
        "addrspacecast forgets",
        _origin,
        "self.unless_opaque(value, (yield self.inherited(value, value.value)))",
        "None",
    ),
    Rule.INTEGER: Fault("inttoptr says nothing", _origin, "self.unless_opaque(value, value.type)", "None"),
    Rule.EXCHANGED: Fault(
        "an exchange goes by its address",
        _origin,
        "self.inherited(value, value.operands[-1])",
        "self.inherited(value, value.operands[0])",
    ),
    Rule.PHI: Fault("a phi does not count votes", search._Search.of_phi, "leader or type", "type"),
    Rule.SELECT: Fault("a select ignores its first arm", _origin, "first or (yield", "(yield"),
    Rule.CALL: Fault("a call says nothing", search._Search.of_call, "self.ledger.pointee(callee)", "None"),
    Rule.GENERIC_CAST: Fault(
        "to_global forgets", search._Search.of_call, "inherited(call, call.operands[0])", "pointee(call)"
    ),
    Rule.RESOURCE: Fault(
        "a buffer pointer is to the whole array", addressing.resource_element, "contents.element", "contents"
    ),
    Rule.EVENT: Fault("a copy returns a pointer", forward.walk_forward, "builtin(name).is_copy", "False"),
    Rule.INDEXED: Fault(
        "a GEP expects its result type", forward._gep, "0, gep.source_type", "0, gep.result_element_type"
    ),
    Rule.READ: Fault("a load expects bytes", forward._load, "0, type,", "0, I8,"),
    Rule.WRITTEN: Fault(
        "a stored pointer stays opaque",
        forward._store,
        "detailed_type(ledger, store.value)",
        "store.value.type",
    ),
    Rule.STORED_ARGUMENT: Fault("kernels are not special", forward._store, '"spir_kernel"', '"other"'),
    Rule.PASSED: Fault(
        "a callee that is not read yet expects nothing",
        parameters.expected_by_callee,
        "_from_users(ledger, parameter)",
        "None",
    ),
    Rule.MANGLED_NAME: Fault(
        "the first parameter is read for all",
        builtins.Builtin.base_type,
        "self.parameters[index]",
        "self.parameters[0]",
    ),
    Rule.FORMAT: Fault(
        "a constant format string is left alone",
        parameters.expected_by_callee,
        "parameter.index == 0",
        "False",
    ),
    Rule.RESULT: Fault("a select demands nothing", demands.demand_of, "Phi() | Select()", "Phi()"),
    Rule.COMPARED: Fault("the left side always leads", demands._comparison, " and not right_is_firmer", ""),
    Rule.ATOMIC: Fault(
        "cmpxchg demands nothing", demands.demand_of, "AtomicRMW() | CmpXchg()", "AtomicRMW()"
    ),
    Rule.COPIED: Fault("the target of a copy leads", demands._opencl_call, "types[-1]", "types[0]"),
    Rule.CALLED: Fault(
        "an indirect callee keeps opaque pointers", demands.indirect_call, "if unchanged", "if True"
    ),
    Rule.RETURNED: Fault(
        "other returns are not cast", demands.demand_of, "if is_pointer(value.type)", "if False"
    ),
    Rule.ATTRIBUTE: Fault("byref is ignored", parameters.attribute_type, ', "byref"', ""),
    Rule.CALL_SITE: Fault(
        "callers are asked only at the end", parameters._early_decisions, "_call_sites(parameter)", "()"
    ),
    Rule.RETURN: Fault(
        "earlier calls miss the return type",
        backward.BackwardWalk._decide_return_type,
        "function.users",
        "()",
    ),
    Rule.DEFAULT: Fault("the default is final", search._Search.guess, "self.ledger.doubt(value)", "pass"),
}

FAULTS = [
    *BY_RULE.values(),
    Fault(
        "users are asked oldest first",
        search._Search.by_users,
        "value.iter_users()",
        "iter(value.users[::-1])",
    ),
    Fault(
        "a bitcast forgets",
        _origin,
        "return (yield self.inherited(value, value.value)), Rule.CAST",
        "return None, Rule.CAST",
    ),
    Fault("an array goes by its last operand", search._Search.by_members, "operands[0]", "operands[-1]"),
    Fault("a struct's pointers stay opaque", search._Search.by_members, "made_up_struct(fields)", "type"),
    Fault("atomic builtins demand nothing", demands._opencl_call, "callee.is_atomic_with_result", "False"),
    Fault(
        "a copy's name is not read first", parameters.type_copy_arguments, "if is_open and", "if False and"
    ),
    Fault("null has no type", constants.type_constant_operands, "ConstantZero | Undef", "Undef"),
    Fault("a constant struct keeps its type", constants.expand_aggregates, "STAND_IN if", "constant.type if"),
    Fault("a provisional call is retyped", forward._expect, " and not isinstance(pointer, Call)", ""),
    Fault("a load of a pointer raises no doubt", forward._load, "ledger.doubt(load.pointer)", "pass"),
    Fault("logical GEPs cast their base", forward._gep, "ledger.logical and", "False and"),
    Fault("an opaque pointer is not an i8*", typed.interchangeable, "typed_pointer(I8, opaque)", "None"),
    Fault("unsized arrays are kept", addressing.drop_unsized_array, "count == 0", "count < 0"),
    Fault("retyping casts for nobody", ledger.Ledger.retype, "previous is not None", "False"),
    Fault(
        "a value can be doubted twice",
        ledger.Ledger.doubt,
        "setdefault(value, True)",
        "update({value: True})",
    ),
    Fault("phis are visited once", deduction._walk_function, "isinstance(instruction, Phi)", "False"),
    Fault("a bitcast's note is lost", lowering._delete_bitcast, "ledger.notes.pop(bitcast, ())", "()"),
    Fault("callers are not asked at the end", parameters._from_callers, "[start]", "[]"),
    Fault("origins are not asked again", repair._corrected_by_origin, "find_again(ledger, value)", "None"),
    Fault("users are not asked again", repair.repair, "walk.visit(user, only=operands)", "pass"),
]
