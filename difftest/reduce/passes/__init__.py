"""The passes over IR, and the order in which they run.

A pass is a generator that yields one closure for each change. `@deletions` are tried many at a time and
`@alternatives` singly. The search discards what is not simpler, and LLVM what is not valid.
"""

from difftest.reduce.moves import all_at_once
from difftest.reduce.passes import (
    addresses,
    branches,
    decorations,
    globals,
    inlining,
    instructions,
    metadata,
    names,
    opcodes,
    operands,
    signatures,
    sizes,
    target,
    types,
)

# These make a large input small. Each can remove most of it in a few tests.
COARSE = (
    globals.remove_some_function_bodies,
    globals.remove_unused_globals,
    metadata.remove_metadata_by_kind,
    instructions.remove_stack_slots,
    instructions.remove_effects,
    branches.take_last_edges,
    branches.take_first_edges,
    branches.merge_blocks,
    instructions.remove_computations,
    instructions.bypass_instructions,
)

# These usually succeed whole, and once is enough.
TIDYING = (
    decorations.remove_decorations,
    target.remove_options,
    target.remove_target,
    signatures.remove_results,
    signatures.remove_unused_arguments,
    names.rename,
    decorations.remove_alignments,
)

# One test each, in place of several that would nearly always succeed.
STRIPPING = all_at_once("strip", (metadata.remove_metadata_by_kind, globals.remove_unused_globals))
POLISHING = all_at_once("polish", (decorations.remove_decorations, target.remove_target, names.rename))

# These try one thing at a time, which is affordable only on what the others leave.
FINE = (
    addresses.use_byte_offsets,
    instructions.turn_values_into_arguments,
    instructions.remove_lone_instructions,
    signatures.return_values_directly,
    signatures.isolate_instructions,
    branches.remove_unreachable_blocks,
    branches.return_early,
    branches.skip_to_blocks,
    branches.simplify_switches,
    branches.skip_empty_blocks,
    branches.hoist_blocks,
    inlining.inline_functions,
    instructions.replace_instructions,
    instructions.store_operands_instead,
    addresses.simplify_addresses,
    globals.remove_globals,
    globals.remove_initialisers,
    globals.shorten_lists_of_globals,
    signatures.replace_arguments,
    signatures.remove_variadic_arguments,
    operands.zero_operands,
    opcodes.simplify_opcodes,
    types.shrink_types_everywhere,
    types.shrink_types_in_webs,
    sizes.halve_sizes,
    operands.shrink_constants,
    operands.replace_operands,
    target.simplify_layout,
    decorations.remove_target_features,
    decorations.weaken_qualifiers,
    metadata.remove_attachments,
    metadata.prune_metadata_nodes,
    names.reorder,
)
