import pickle
import random
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ci.faults.bitcode import FAULTS
from difftest.checks.judge import judge
from difftest.ir import print_module
from difftest.ir.bitcode.codes import AttributeCode, BlockId, ConstantCode, FunctionCode, ModuleCode, TypeCode
from difftest.ir.bitcode.stream import (
    MAGIC,
    Abbreviation,
    BitWriter,
    Block,
    Encoding,
    Field,
    Record,
    Stream,
    Wrapper,
    serialise,
)
from difftest.ir.case import Case
from difftest.ir.choices import SeedChoices
from difftest.ir.errors import InputError
from difftest.models.bitcode import BitcodeError, read_bitcode
from difftest.models.bitcode.bits import windows_of
from difftest.models.bitcode.tree import read_tree
from generators.bitcode import generate, generate_mutant

HUGE = (1 << 32) - 1
numbers = st.integers(0, 40) | st.integers(0, (1 << 64) - 1)
scalars = st.one_of(
    st.builds(Field, st.just(Encoding.FIXED), st.integers(1, 32)),
    st.builds(Field, st.just(Encoding.VBR), st.integers(2, 32)),
    st.just(Field(Encoding.CHAR6)),
)


def held_by(field):
    if field.encoding is Encoding.CHAR6:
        return st.sampled_from(b"az_.09AZ")
    return st.integers(0, (1 << field.argument) - 1) if field.encoding is Encoding.FIXED else numbers


def block(id, *items):
    return Block(id, [Record(item[0], list(item[1:])) if isinstance(item, tuple) else item for item in items])


def types(*records):
    return block(BlockId.TYPES, (TypeCode.NUMENTRY, len(records)), *records)


def module(*items):
    return serialise(Stream([block(BlockId.MODULE, (ModuleCode.VERSION, 1), *items)]))


def function(*records):
    return module(
        types((TypeCode.VOID,), (TypeCode.FUNCTION, 0, 0), (TypeCode.INTEGER, 32)),
        (ModuleCode.FUNCTION, 1, 0, 0, 0, 0, 0, 0, 0),
        block(BlockId.FUNCTION, *records),
    )


def refusal(data):
    with pytest.raises(BitcodeError) as caught:
        read_bitcode(data)
    return caught.value


@given(st.data(), st.lists(scalars, max_size=40), scalars, st.lists(numbers), st.binary(), st.integers(2, 32))
def test_records_come_back_however_they_are_packed(data, fields, element, plain, blob, width):
    leading = [data.draw(held_by(field)) for field in fields]
    head = (Field(Encoding.LITERAL, 7), *fields)
    with_array = Abbreviation((*head, Field(Encoding.ARRAY), element))
    with_blob = Abbreviation((*head, Field(Encoding.BLOB)))
    records = [
        Record(7, leading + data.draw(st.lists(held_by(element), max_size=150)), None, with_array),
        Record(9, plain),
        Record(7, leading, blob, with_blob),
    ]
    written = serialise(Stream([Block(8, [with_array, with_blob, *records], width)], Wrapper(0, 7)))
    tree = read_tree(written)
    assert [(r.code, r.operands, r.blob) for r in tree.blocks[0].records()] == [
        (r.code, r.operands, r.blob) for r in records
    ]
    assert serialise(tree) == written


def test_each_window_holds_the_eight_bits_that_start_there_even_across_stretches():
    data = random.Random(1).randbytes(20_001)
    windows = windows_of(data)
    for bit in range(8 * len(data)):
        assert windows[bit] == int.from_bytes(data[bit // 8 : bit // 8 + 2], "little") >> bit % 8 & 0xFF


def test_the_smallest_function():
    read = read_bitcode(function((FunctionCode.DECLAREBLOCKS, 1), (FunctionCode.RET,)))
    assert print_module(read) == "define void @0() {\n  ret void\n}\n"


# Forms that generated files seldom have, by the planted fault that each one shows.
RARE_FORMS = {
    "old memory effects leave out errno": lambda: module(
        types((TypeCode.VOID,), (TypeCode.FUNCTION, 0, 0)),
        block(BlockId.ATTRIBUTE_GROUPS, (AttributeCode.GROUP, 1, HUGE, 1, 86, 0x13)),
        block(BlockId.ATTRIBUTE_LISTS, (AttributeCode.LIST, 1)),
        (ModuleCode.FUNCTION, 1, 0, 1, 0, 1, 0, 0, 0),
    ),
    "old linkages import nothing": lambda: module(
        types((TypeCode.INTEGER, 8)), (ModuleCode.GLOBALVAR, 0, 2, 0, 5, 0, 0)
    ),
}


@pytest.mark.parametrize("name", RARE_FORMS)
def test_rare_old_forms_are_read_like_llvm_unless_a_fault_is_planted(llvm, name):
    case = Case("bitcode", RARE_FORMS[name]())
    assert judge(case, llvm).verdict == "agree"
    with next(fault for fault in FAULTS if fault.name == name).planted():
        assert judge(case, llvm).verdict == "mismatch"


def test_an_error_names_the_record_and_its_block():
    data = function((FunctionCode.DECLAREBLOCKS, 1), (FunctionCode.BR, 5))
    error = refusal(data)
    assert isinstance(error, InputError)
    assert (error.reason, error.block) == ("no such basic block", "MODULE/FUNCTION")
    assert str(error) == f"bit {error.bit_offset}, in block MODULE/FUNCTION: no such basic block"
    bits = int.from_bytes(data, "little") >> error.bit_offset
    assert (bits & 3, bits >> 2 & 63) == (3, FunctionCode.BR)
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


@pytest.mark.parametrize("data", [b"", b"define void @f()", MAGIC, MAGIC + b"\1", b"\xde\xc0\x17\x0b" * 5])
def test_what_is_not_a_module_is_refused(data):
    assert refusal(data).block == ""


def test_every_truncation_is_refused():
    data = function((FunctionCode.DECLAREBLOCKS, 1), (FunctionCode.RET,))
    for size in range(len(data)):
        assert refusal(data[:size]).bit_offset <= size * 8


def record_that_claims(count):
    bits = BitWriter()
    bits.fixed(3, 2)
    bits.vbr(ModuleCode.TRIPLE, 6)
    bits.vbr(count, 6)
    bits.align()
    header = serialise(Stream([Block(BlockId.MODULE)]))[:8]
    return header + (len(bits.data) // 4).to_bytes(4, "little") + bytes(bits.data)


def doubling(code, first, count, *prefix):
    return [(code, *prefix, first + level, first + level) for level in range(count)]


BOMBS = {
    "operands": lambda: record_that_claims(HUGE),
    "types": lambda: module(block(BlockId.TYPES, (TypeCode.NUMENTRY, 1 << 60))),
    "blocks": lambda: function((FunctionCode.DECLAREBLOCKS, 1 << 60), (FunctionCode.RET,)),
    "value id": lambda: function((FunctionCode.DECLAREBLOCKS, 1), (FunctionCode.RET, 1 << 31, 2)),
    "case range": lambda: function(
        (FunctionCode.DECLAREBLOCKS, 1),
        block(BlockId.CONSTANTS, (ConstantCode.NULL,)),
        (FunctionCode.SWITCH, 0x4B5 << 16, 2, 1, 0, 1, 1, 0, 0, HUGE - 1, 0),
    ),
    "splat": lambda: module(
        types((TypeCode.INTEGER, 8), (TypeCode.VECTOR, HUGE, 0)),
        block(BlockId.CONSTANTS, (ConstantCode.SETTYPE, 1), (ConstantCode.INTEGER, 2)),
    ),
    "doubling type": lambda: module(types((TypeCode.INTEGER, 8), *doubling(TypeCode.STRUCT_ANON, 0, 80, 0))),
    "doubling constant": lambda: module(
        types((TypeCode.INTEGER, 32)),
        (ModuleCode.GLOBALVAR, 0, 2, 82, 0, 0, 0),
        block(BlockId.CONSTANTS, (ConstantCode.INTEGER, 2), *doubling(ConstantCode.BINOP, 1, 80, 0)),
    ),
    "deep type": lambda: module(types((TypeCode.INTEGER, 8), *[(TypeCode.ARRAY, 1, n) for n in range(9000)])),
    "type in itself": lambda: module(types((TypeCode.STRUCT_NAMED, 0, 0))),
    "constant in itself": lambda: module(
        types((TypeCode.INTEGER, 32)),
        (ModuleCode.GLOBALVAR, 0, 2, 2, 0, 0, 0),
        block(BlockId.CONSTANTS, (ConstantCode.BINOP, 0, 1, 1)),
    ),
}


@pytest.mark.parametrize("name", BOMBS)
def test_a_small_file_cannot_ask_for_much_memory(name):
    data = BOMBS[name]()
    tracemalloc.start()
    try:
        refusal(data)
        assert tracemalloc.get_traced_memory()[1] < 64 << 20
    finally:
        tracemalloc.stop()


def test_damaged_files_raise_nothing_but_the_readers_error():
    refused = 0
    for index in range(40):
        try:
            print_module(read_bitcode(generate_mutant(SeedChoices(2, index)).data))
        except BitcodeError:
            refused += 1
    assert 5 < refused < 38


def test_a_path_gives_the_same_module_as_its_bytes(tmp_path):
    path = tmp_path / "modül.bc"
    path.write_bytes(generate(SeedChoices(1, 1)).data)
    assert print_module(read_bitcode(path)) == print_module(read_bitcode(path.read_bytes()))
