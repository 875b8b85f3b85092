"""What lifted SPIR-V does, judged against IR that is known to do the same or not to."""

import pytest

from difftest.checks.spirv.lifting.lifter import lift
from difftest.checks.spirv.lifting.pairing import pair
from difftest.checks.spirv.lifting.reader import read
from difftest.ir import parse_module, print_module
from difftest.ir.instructions import FLOAT_OPCODES, FLOAT_PREDICATES, INTEGER_OPCODES, INTEGER_PREDICATES
from difftest.semantics import CAREFUL, Referee
from tests.checks.spirv_support import Editable, assemble, compile_text

OPENCL = 'target triple = "spirv64-unknown-unknown"\n'
VULKAN = 'target triple = "spirv1.6-unknown-vulkan1.3-compute"\n'
G = "ptr addrspace(1)"


def outcomes(text, data):
    """By function: "same", "differs", or why it was not judged."""
    pairing = pair(parse_module(text), read(data))
    referee = Referee(pairing.source, CAREFUL)
    judgements = [referee.judge_function(*each) for each in pairing.pairs]
    said = {j.source[1:]: "differs" if j.counterexample else j.reason or "same" for j in judgements}
    return said | pairing.declined


def function(name, result, parameters, body):
    return f"define spir_func {result} @{name}({parameters}) {{\n{body}\nret {result} %r\n}}\n"


def test_operators_mean_what_llvm_translates_into_them(llvm):
    integers, floats = "i16 %a, i16 %b", "float %a, float %b"
    functions = [
        *[function(op, "i16", integers, f"%r = {op} i16 %a, %b") for op in INTEGER_OPCODES],
        *[function(op, "float", floats, f"%r = {op} float %a, %b") for op in FLOAT_OPCODES],
        *[function(f"i{p}", "i1", integers, f"%r = icmp {p} i16 %a, %b") for p in INTEGER_PREDICATES],
        *[function(f"f{p}", "i1", floats, f"%r = fcmp {p} float %a, %b") for p in FLOAT_PREDICATES[1:-1]],
        *[
            function(op, new, f"{old} %a", f"%r = {op} {old} %a to {new}")
            for op, old, new in map(
                str.split,
                [
                    "trunc i32 i8",
                    "zext i8 i32",
                    "sext i8 i32",
                    "fptoui float i32",
                    "fptosi float i32",
                    "uitofp i8 float",
                    "sitofp i8 float",
                    "fpext float double",
                    "fptrunc double float",
                    "bitcast float i32",
                ],
            )
        ],
        *[
            function(f"_{name}", type, f"{type} %a, {type} %b", f"%r = call {type} @llvm.{name}({arguments})")
            for type, names, arguments in [
                ("i32", "smax smin umax umin", "i32 %a, i32 %b"),
                ("i32", "ctpop bswap", "i32 %a"),
                ("i32", "ctlz cttz abs", "i32 %a, i1 false"),
                ("float", "fabs floor ceil trunc round sqrt", "float %a"),
                ("float", "minnum maxnum copysign pow", "float %a, float %b"),
            ]
            for name in names.split()
        ],
        function("lanes", "<3 x i8>", "<2 x i8> %a, <2 x i8> %b", LANES),
        function("frozen", "i8", "i8 %a", "%s = shl i8 1, %a\n%r = freeze i8 %s"),
    ]
    text = llvm.normalize(OPENCL + "".join(functions))
    said = outcomes(text, compile_text(llvm, text))
    assert (len(said), set(said.values())) == (len(functions), {"same"})


LANES = "%r = shufflevector <2 x i8> %a, <2 x i8> %b, <3 x i32> <i32 3, i32 0, i32 2>"


@pytest.mark.parametrize(
    "call",
    [
        "i64 @_Z13get_global_idj(i32 1)",
        "i64 @_Z14get_local_sizej(i32 %n)",
        "i32 @_Z3maxjj(i32 %n, i32 7)",
        "i32 @_Z3maxii(i32 %n, i32 7)",
        "i32 @_Z5clampiii(i32 %n, i32 2, i32 7)",
        "i32 @_Z6rotatejj(i32 %n, i32 7)",
        "float @_Z3sinf(float %x)",
        f"float @_Z5frexpfPU3AS1i(float %x, {G} %p)",
        f"<3 x i16> @_Z6vload3mPU3AS1Ks(i64 2, {G} %p)",
        f"i32 @_Z14atomic_cmpxchgPU3AS1Viii({G} %p, i32 0, i32 %n)",
        f"i32 @_Z10atomic_subPU3AS1Vii({G} %p, i32 %n)",
        f"i32 @_Z18__spirv_AtomicUMinPU3AS1jiij({G} %p, i32 1, i32 0, i32 %n)",
        f"i32 @external({G} %p, i32 %n)",
    ],
)
def test_a_builtin_means_the_same_on_both_sides(call, llvm):
    result, _, callee = call.partition(" @")
    name, _, arguments = callee.rstrip(")").partition("(")
    types = ", ".join(argument.rpartition(" ")[0] for argument in arguments.split(", "))
    body = function("f", result, f"{G} %p, i32 %n, float %x", f"%r = call spir_func {call}")
    text = f"{OPENCL}{body}declare spir_func {result} @{name}({types})"
    assert outcomes(text, compile_text(llvm, text)) == {"f": "same"}


def test_another_work_item_is_a_difference(llvm):
    body = function("f", "i64", "", "%r = call spir_func i64 @_Z13get_global_idj(i32 DIMENSION)")
    text = f"{OPENCL}{body}declare spir_func i64 @_Z13get_global_idj(i32)"
    data = compile_text(llvm, text.replace("DIMENSION", "2"))
    assert outcomes(text.replace("DIMENSION", "1"), data) == {"f": "differs"}


BY_HAND = """
MemoryModel 2 2; Name %f "f"; %int = TypeInt 32 0; %long = TypeInt 64 0; %bool = TypeBool
%two = TypeStruct %int %int; %v2 = TypeVector %int 2; %ft = TypeFunction %int %int %int
%f = Function %int 0 %ft
%a = FunctionParameter %int; %b = FunctionParameter %int; %entry = Label; {}; ReturnValue %r; FunctionEnd
"""
WIDE = "%x = {0} i32 %a to i64\n%y = {0} i32 %b to i64\n%p = mul i64 %x, %y\n%h = lshr i64 %p, 32\n"


@pytest.mark.parametrize(
    ("spirv", "ir"),
    [
        ("%r = SNegate %int %a", "%r = sub i32 0, %a"),
        ("%r = Not %int %a", "%r = xor i32 %a, -1"),
        (
            "%r = SMod %int %a %b",
            "%x = sext i32 %a to i64\n%y = sext i32 %b to i64\n%t = sdiv i32 %a, %b\n%m = srem i64 %x, %y\n"
            "%s = add i64 %m, %y\n%w = srem i64 %s, %y\n%r = trunc i64 %w to i32",
        ),
        (
            "%s = ISubBorrow %two %a %b; %r = CompositeExtract %int %s 1",
            "%c = icmp ugt i32 %b, %a\n%r = zext i1 %c to i32",
        ),
        (
            "%s = IAddCarry %two %a %b; %r = CompositeExtract %int %s 1",
            "%n = xor i32 %a, -1\n%c = icmp ugt i32 %b, %n\n%r = zext i1 %c to i32",
        ),
        (
            "%s = SMulExtended %two %a %b; %r = CompositeExtract %int %s 1",
            WIDE.format("sext") + "%r = trunc i64 %h to i32",
        ),
        (
            "%v = CompositeConstruct %v2 %a %b; %w = Bitcast %long %v; %r = UConvert %int %w",
            "%r = add i32 %a, 0",
        ),
        (
            "%w = UConvert %long %a; Switch %w %other 1 0 %join 2 0 %join 3 1 %join; %other = Label;"
            "Branch %join; %join = Label; %r = Phi %int %b %entry %a %other",
            "%d = sub i32 %a, 1\n%c = icmp ult i32 %d, 2\n%r = select i1 %c, i32 %b, i32 %a",
        ),
    ],
)
def test_instructions_that_other_producers_write(spirv, ir, llvm):
    data = assemble(BY_HAND.format(spirv))
    llvm.normalize(print_module(lift(read(data)).module))
    assert outcomes(function("f", "i32", "i32 %a, i32 %b", ir), data) == {"f": "same"}
    assert outcomes(function("f", "i32", "i32 %a, i32 %b", "%r = mul i32 %a, 3"), data) == {"f": "differs"}


def buffer_reader(element, loaded, indices):
    handle = f'target("spirv.VulkanBuffer", [0 x {element}], 12, 1)'
    body = f"""%h = call {handle} @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @name)
        %e = call ptr addrspace(11) @llvm.spv.resource.getpointer({handle} %h, i32 2)
        %m = getelementptr {element}, ptr addrspace(11) %e, i32 0, {indices}
        %r = load {loaded}, ptr addrspace(11) %m"""
    return VULKAN + '@name = private constant [2 x i8] c"b\\00"\n' + function("f", loaded, "", body)


def test_a_buffer_with_an_implicit_binding_is_known_by_its_name(llvm):
    first, second = (
        llvm.normalize(buffer_reader("{ i32, i32 }", "i32", index).replace("from", "fromimplicit"))
        for index in ("i32 0", "i32 1")
    )
    assert outcomes(first, compile_text(llvm, first)) == {"f": "same"}
    assert outcomes(first, compile_text(llvm, second)) == {"f": "differs"}


@pytest.mark.parametrize(
    ("name", "kind"), [("Decorate", 6), ("MemberDecorate", 35)], ids=["stride", "offset"]
)
def test_decorations_decide_the_layout_of_a_buffer(name, kind, llvm):
    text = llvm.normalize(buffer_reader("{ i32, float }", "float", "i32 1"))
    module = Editable(compile_text(llvm, text))
    assert outcomes(text, module.data) == {"f": "same"}
    for op in module.binary.all(name):
        if op.operands[-2] == kind:
            module.words[op.offset][-1] *= 2
    assert outcomes(text, module.data) == {"f": "differs"}


def test_a_buffer_may_pack_vectors_of_three(llvm):
    text = llvm.normalize(buffer_reader("[2 x <3 x float>]", "<3 x float>", "i32 1"))
    assert outcomes(text, compile_text(llvm, text)) == {"f": "same"}


def test_nothing_lies_beyond_the_object_of_a_logical_pointer(llvm):
    body = "%x = load i32, ptr %p\n%q = getelementptr i32, ptr %p, i32 1\n%r = load i32, ptr %q"
    data = compile_text(llvm, VULKAN + function("f", "i32", "ptr %p", "%r = load i32, ptr %p"))
    assert "undefined behaviour" in outcomes(VULKAN + function("f", "i32", "ptr %p", body), data)["f"]


def test_what_cannot_be_lifted_stops_only_what_reaches_it(llvm):
    rounded = "_Z15convert_int_rtpf"
    text = OPENCL + f"declare spir_func i32 @{rounded}(float)\n"
    text += function("odd", "i32", "float %x", f"%r = call spir_func i32 @{rounded}(float %x)")
    text += function("caller", "i32", "float %x", "%r = call spir_func i32 @odd(float %x)")
    text += function("plain", "i32", "float %x", "%r = fptosi float %x to i32")
    data = compile_text(llvm, text)
    assert [name for name, said in outcomes(text, data).items() if said in ("same", "differs")] == ["plain"]
    assert '"not-lifted"="a conversion with a rounding mode' in print_module(lift(read(data)).module)


def test_a_builtin_may_be_called_by_a_function_that_touches_no_memory(llvm):
    body = function("f", "i64", "", "%r = call spir_func i64 @_Z13get_global_idj(i32 0)")
    text = f"{OPENCL}{body}declare spir_func i64 @_Z13get_global_idj(i32)".replace(" {", " memory(none) {")
    assert outcomes(text, compile_text(llvm, text)) == {"f": "same"}


def test_a_built_in_variable_under_another_name_is_no_difference(llvm):
    text = VULKAN + "@id = external addrspace(7) global i32, !spirv.Decorations !0\n"
    text += function("f", "i32", "", "%r = load i32, ptr addrspace(7) @id")
    text += "!0 = !{!1}\n!1 = !{i32 11, i32 29}"
    assert outcomes(text, compile_text(llvm, text)) == {"f": "a variable that only one side has"}
