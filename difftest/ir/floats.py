"""Conversion between a double's bit pattern and those of LLVM's other floating-point types."""

import struct

from difftest.ir.types import DOUBLE, PPC_FP128, X86_FP80, FloatType


def double_bits(number: float) -> int:
    return int.from_bytes(struct.pack("<d", number), "little")


def double_value(bits: int) -> float:
    return float(struct.unpack("<d", bits.to_bytes(8, "little"))[0])


def from_double(type: FloatType, bits: int) -> int:
    """Rounds to nearest, ties to even. A NaN keeps the top of its payload and is not quietened."""
    if type is DOUBLE or type is PPC_FP128:
        return bits
    if type is X86_FP80:
        implicit = _convert(bits, (11, 52), (15, 63))
        sign_and_exponent, fraction = divmod(implicit, 1 << 63)
        return sign_and_exponent << 64 | bool(sign_and_exponent & 0x7FFF) << 63 | fraction
    return _convert(bits, (11, 52), (type.exponent_bits, type.fraction_bits))


def to_double(type: FloatType, bits: int) -> int:
    """Exact for the types narrower than double."""
    if type is DOUBLE or type is PPC_FP128:
        return bits & (1 << 64) - 1
    if type is X86_FP80:
        return _convert(bits >> 64 << 63 | bits & (1 << 63) - 1, (15, 63), (11, 52))
    return _convert(bits, (type.exponent_bits, type.fraction_bits), (11, 52))


def _convert(bits: int, source: tuple[int, int], target: tuple[int, int]) -> int:
    """Between two IEEE formats, each given as its (exponent, fraction) widths."""
    (old_exponent_bits, old_width), (exponent_bits, width) = source, target
    sign = bits >> old_exponent_bits + old_width << exponent_bits + width
    exponent = bits >> old_width & (1 << old_exponent_bits) - 1
    fraction = bits & (1 << old_width) - 1
    infinity = (1 << exponent_bits) - 1 << width
    if exponent == (1 << old_exponent_bits) - 1:
        return sign | infinity | (fraction and (fraction << width >> old_width or 1 << width - 1))
    significand = fraction | bool(exponent) << old_width
    if not significand:
        return sign
    # The value is significand * 2**scale; in the target it will be rounded * 2**new_scale.
    scale = max(exponent, 1) - (1 << old_exponent_bits - 1) + 1 - old_width
    least_scale = 2 - (1 << exponent_bits - 1) - width
    new_scale = max(scale + significand.bit_length() - 1 - width, least_scale)
    rounded = _shift_to_nearest_even(significand, new_scale - scale)
    return sign | min((new_scale - least_scale << width) + rounded, infinity)


def _shift_to_nearest_even(number: int, places: int) -> int:
    if places <= 0:
        return number << -places
    return number + (1 << places - 1) - 1 + (number >> places & 1) >> places
