"""Loads and stores, in each pattern of addresses that the vectorizer treats differently.

Consecutive addresses become one wide access, descending ones add a reversal, the fields of an array of
records become an interleave group, and anything else is gathered, scattered or done lane by lane. Every
access gets an array of its own, so that no dependence between iterations stops the vectorizer.
"""

from __future__ import annotations

from generators.vplan.builder import Loop, Value, bits, is_float, is_integer, is_number


def new_array(loop: Loop) -> Value:
    if loop.speculable:
        return loop.parameter("ptr", "align 16 dereferenceable(65536) ")
    return loop.parameter("ptr", "" if loop.may_alias and loop.choices.chance(0.4) else "noalias ")


def element(loop: Loop, type: str, array: Value, index: Value) -> Value:
    flags = "" if loop.choices.chance(0.15) else "inbounds "
    return loop.define("ptr", f"getelementptr {flags}{type}, {array}, {index}")


def _consecutive(loop: Loop, type: str) -> Value:
    return element(loop, type, new_array(loop), loop.counter)


def _reversed(loop: Loop, type: str) -> Value:
    counter = loop.counter
    index = loop.define(counter.type, f"sub nsw {counter.type} {loop.trip_count or 100}, {counter.name}")
    return element(loop, type, new_array(loop), index)


def _strided(loop: Loop, type: str) -> Value:
    counter = loop.counter
    stride = loop.parameter(counter.type).name if loop.choices.chance(0.3) else loop.choices.between(2, 9)
    return element(loop, type, new_array(loop), loop.define(counter.type, f"mul nsw {counter}, {stride}"))


def _walking(loop: Loop, type: str) -> Value:
    pointer, following = loop.header_phi(new_array(loop), "p")
    step = f"getelementptr inbounds {type}, {pointer}, i32 {loop.choices.pick((1, 1, -1, 2))}"
    loop.at_latch.append(lambda: loop.do(f"{following} = {step}"))
    if loop.choices.chance(0.2):
        loop.offer(pointer)
    return pointer


def _indexed(loop: Loop, type: str) -> Value:
    index = loop.take(is_integer) or loop.counter
    return element(loop, type, new_array(loop), loop.convert(index, loop.machine.index_type))


def _shared_by_lanes(loop: Loop, type: str) -> Value:
    """Several iterations in a row use one element."""
    operation = loop.choices.pick(("udiv {}, 2", "lshr {}, 2", "udiv {}, 16", "and {}, -4", "urem {}, 4"))
    return element(
        loop, type, new_array(loop), loop.define(loop.counter.type, operation.format(loop.counter))
    )


def _fixed(loop: Loop, type: str) -> Value:
    return new_array(loop)


_STORE_ADDRESSES = (_consecutive,) * 12 + (_reversed, _reversed, _walking, _walking, _strided, _fixed)
_LOAD_ADDRESSES = (*_STORE_ADDRESSES, _indexed, _indexed, _shared_by_lanes, _fixed)


def load(loop: Loop, type: str) -> Value:
    pattern = _consecutive if loop.speculable else loop.choices.pick(_LOAD_ADDRESSES)
    return loop.define(type, f"load {type}, {pattern(loop, type)}")


def store(loop: Loop, value: Value) -> None:
    loop.do(f"store {value}, {loop.choices.pick(_STORE_ADDRESSES)(loop, value.type)}")


def operand(loop: Loop, type: str) -> Value:
    """A value of the type that varies from one iteration to the next."""
    value = loop.take(type.__eq__)
    if value is None and is_number(type) and loop.choices.chance(0.3) and (other := loop.take(is_number)):
        return loop.convert(other, type)
    return value or load(loop, type)


def any_operand(loop: Loop, type: str) -> Value:
    return loop.invariant(type) if loop.choices.chance(0.35) else operand(loop, type)


def update(loop: Loop) -> None:
    """Read an element and write the same one or a later one; the distance limits the vector's width."""
    type, array = loop.number_type(), new_array(loop)
    source = element(loop, type, array, loop.counter)
    value = loop.offer(loop.define(type, f"load {type}, {source}"))
    distance = Value("i32", loop.choices.pick(("0", "0", "-1", "16", "32")))
    value = loop.define(
        type, f"{'fadd' if is_float(type) else 'add'} {value}, {any_operand(loop, type).name}"
    )
    loop.do(f"store {value}, {element(loop, type, source, distance)}")


def _fields(loop: Loop, type: str) -> list[tuple[str, Value]]:
    """The types and addresses of some fields of this iteration's record."""
    choices, counter, array = loop.choices, loop.counter, new_array(loop)
    factor = choices.pick((2, 2, 2, 3, 4, 4, 5, 8))
    row = (
        loop.define(counter.type, f"sub nsw {counter.type} 100, {counter.name}")
        if choices.chance(0.15)
        else counter
    )
    fields: list[tuple[str, Value]] = []
    for field in range(factor):
        if fields and choices.chance(0.1):
            continue
        address = loop.define(
            "ptr", f"getelementptr inbounds [{factor} x {type}], {array}, {row}, i32 {field}"
        )
        # Members of one group need only have the same size.
        fields.append((f"i{bits(type)}" if is_float(type) and choices.chance(0.15) else type, address))
    return fields


def load_record(loop: Loop) -> None:
    for type, address in _fields(loop, loop.number_type()):
        loop.offer(loop.define(type, f"load {type}, {address}"))


def store_record(loop: Loop) -> None:
    for type, address in _fields(loop, loop.number_type()):
        loop.do(f"store {any_operand(loop, type)}, {address}")


def map_record(loop: Loop) -> None:
    """One operation on every field: the shape that LLVM turns into plain wide accesses."""
    type = loop.number_type()
    operation, other = "fmul" if is_float(type) else "add", loop.invariant(type)
    count = loop.choices.pick((2, 4))
    record = f"[{count} x {type}]"
    source, target = new_array(loop), new_array(loop)
    for field in range(count):
        indices = f"{loop.counter}, i32 {field}"
        address = loop.define("ptr", f"getelementptr inbounds {record}, {source}, {indices}")
        value = loop.define(type, f"load {type}, {address}")
        value = loop.define(type, f"{operation} {value}, {other.name}")
        address = loop.define("ptr", f"getelementptr inbounds {record}, {target}, {indices}")
        loop.do(f"store {value}, {address}")


def histogram(loop: Loop) -> None:
    """`buckets[indices[i]] += 1`, for which SVE2 has an instruction."""
    loop.options.append("-enable-histogram-loop-vectorization")
    type = loop.choices.pick(("i32", "i64", "i16", "i8"))
    index = loop.define("i32", f"load i32, {_consecutive(loop, 'i32')}")
    bucket = element(loop, type, new_array(loop), loop.convert(index, "i64"))
    count = loop.define(type, f"load {type}, {bucket}")
    count = loop.define(type, f"{loop.choices.pick(('add', 'sub'))} {count}, {loop.invariant(type).name}")
    loop.do(f"store {count}, {bucket}")
