"""Faults planted in the SROA model: at least one in each phase."""

from ci.faults import Fault
from difftest.models.sroa import (
    aggregates,
    conversion,
    forwarding,
    mem2reg,
    metadata,
    partition_types,
    partitions,
    phi_cleanup,
    phi_placement,
    presplit,
    rewriting,
    rewriting_calls,
    slices,
    speculation,
    tree_merge,
    unfolding,
    vectors,
    widening,
)
from difftest.models.sroa.debug import fragments

FAULTS = [
    Fault("members keep the alignment of the whole", aggregates._split_store, "align, offset)", "align, 0)"),
    Fault("an unfolded GEP loses its flags", unfolding._specialised, "gep.flags", "frozenset()"),
    Fault("a store may run off the end", slices._Walk._access, "is_store and offset + size", "0 and size"),
    Fault("an overlap does not extend a partition", partitions._extent, "end = piece.end", "pass"),
    Fault("copies are not pre-split", presplit._plan, "if crosses and", "if False and"),
    Fault("wrappers are not stripped", partition_types.strip_wrappers, "type = inner", "break"),
    Fault("big-endian parts are shifted as little-endian", widening._shift, "layout.big_endian", "False"),
    Fault("widening needs no whole access", widening.can_widen, "return worthwhile", "return True"),
    Fault("a blend takes the wrong lanes", vectors.insert_lanes, "lane >= 0)", "lane > 0)"),
    Fault(
        "a merge swaps its halves",
        tree_merge._concatenate,
        "shuffle(first, second,",
        "shuffle(second, first,",
    ),
    Fault("any pointer converts to an integer", conversion.can_convert, "return integral and (", "return ("),
    Fault("a volatile access stops being atomic", rewriting._keep_atomicity, "old.volatile and", "False and"),
    Fault(
        "the far end of a split copy keeps its alignment",
        rewriting_calls._rewrite_transfer,
        "else 1, rewrite.skipped)",
        "else 1, 0)",
    ),
    Fault("!tbaa.struct is not shifted", metadata.copy_alias_tags, "(listing, offset)", "(listing, 0)"),
    Fault(
        "a select's loads are swapped", speculation._load_both, "values[0], values[1]", "values[1], values[0]"
    ),
    Fault("a load is hoisted over a write", speculation.can_speculate_phi, " or may_write(instruction)", ""),
    Fault("stores are not forwarded past a reader", forwarding.forward_stores, "== 1", "== 0"),
    Fault("!nonnull leaves no assume", mem2reg._Promotion._keep_promises, '"nonnull" in', '"never" in'),
    Fault("the dominance frontier is not iterated", phi_placement._Frontier._among, "|= needed", "|= 0"),
    Fault("undef may become poison", phi_cleanup.simplified_phi, "if has_undef and not", "if False and not"),
    Fault("a fragment starts at bit 0", fragments._describe_piece, "Fragment(begin,", "Fragment(0,"),
]
