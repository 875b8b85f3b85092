"""The words that IR text uses for numbers in debug info, and for calling conventions.

Most of the debug-info numbers are those of the DWARF standard. Text may give any of them as a number.
"""


def _numbered(prefix: str, names: str) -> dict[int, str]:
    """Like a C enum: a name has the hexadecimal number after its `=`, or else the next one."""
    table, number = {}, -1
    for entry in names.split():
        name, _, given = entry.partition("=")
        number = int(given, 16) if given else number + 1
        table[number] = prefix + name
    return table


CALLING_CONVENTIONS = _numbered(
    "",
    """fastcc=8 coldcc ghccc anyregcc=d preserve_mostcc preserve_allcc swiftcc cxx_fast_tlscc tailcc
    cfguard_checkcc swifttailcc preserve_nonecc x86_stdcallcc=40 x86_fastcallcc arm_apcscc arm_aapcscc
    arm_aapcs_vfpcc msp430_intrcc x86_thiscallcc ptx_kernel ptx_device spir_func=4b spir_kernel
    intel_ocl_bicc x86_64_sysvcc win64cc x86_vectorcallcc hhvmcc hhvm_ccc x86_intrcc avr_intrcc
    avr_signalcc amdgpu_vs=57 amdgpu_gs amdgpu_ps amdgpu_cs amdgpu_kernel x86_regcallcc amdgpu_hs
    amdgpu_ls=5f amdgpu_es aarch64_vector_pcs aarch64_sve_vector_pcs amdgpu_gfx=64
    aarch64_sme_preservemost_from_x0=66 aarch64_sme_preservemost_from_x2 amdgpu_cs_chain
    amdgpu_cs_chain_preserve m68k_rtdcc graalcc riscv_vector_cc=6e aarch64_sme_preservemost_from_x1
    riscv_vls_cc(32) riscv_vls_cc(64) riscv_vls_cc(128) riscv_vls_cc(256) riscv_vls_cc(512)
    riscv_vls_cc(1024) riscv_vls_cc(2048) riscv_vls_cc(4096) riscv_vls_cc(8192) riscv_vls_cc(16384)
    riscv_vls_cc(32768) riscv_vls_cc(65536) amdgpu_gfx_whole_wave cheriot_compartmentcallcc
    cheriot_compartmentcalleecc cheriot_librarycallcc""",
)
TAGS = _numbered(
    "DW_TAG_",
    """array_type=1 class_type entry_point enumeration_type formal_parameter imported_declaration=8 label=a
    lexical_block member=d pointer_type=f reference_type compile_unit string_type structure_type
    subroutine_type=15 typedef union_type unspecified_parameters variant common_block common_inclusion
    inheritance inlined_subroutine module ptr_to_member_type set_type subrange_type with_stmt
    access_declaration base_type catch_block const_type constant enumerator file_type friend namelist
    namelist_item packed_type subprogram template_type_parameter template_value_parameter thrown_type
    try_block variant_part variable volatile_type dwarf_procedure restrict_type interface_type
    namespace imported_module unspecified_type partial_unit imported_unit condition=3f shared_type
    type_unit rvalue_reference_type template_alias coarray_type generic_subrange dynamic_type
    atomic_type call_site call_site_parameter skeleton_unit immutable_type MIPS_loop=4081
    format_label=4101 function_template class_template GNU_BINCL GNU_EINCL GNU_template_template_param
    GNU_template_parameter_pack GNU_formal_parameter_pack GNU_call_site GNU_call_site_parameter
    APPLE_property=4200 SUN_function_template SUN_class_template SUN_struct_template
    SUN_union_template SUN_indirect_inheritance SUN_codeflags SUN_memop_info SUN_omp_child_func
    SUN_rtti_descriptor SUN_dtor_info SUN_dtor SUN_f90_interface SUN_fortran_vax_structure SUN_hi=42ff
    LLVM_ptrauth_type ALTIUM_circ_type=5101 ALTIUM_mwa_circ_type ALTIUM_rev_carry_type ALTIUM_rom=5111
    LLVM_annotation=6000 GHS_namespace=8004 GHS_using_namespace GHS_using_declaration
    GHS_template_templ_param UPC_shared_type=8765 UPC_strict_type UPC_relaxed PGI_kanji_type=a000
    PGI_interface_block=a020 BORLAND_property=b000 BORLAND_Delphi_string BORLAND_Delphi_dynamic_array
    BORLAND_Delphi_set BORLAND_Delphi_variant""",
)
ENCODINGS = _numbered(
    "DW_ATE_",
    """address=1 boolean complex_float float signed signed_char unsigned unsigned_char imaginary_float
    packed_decimal numeric_string edited signed_fixed unsigned_fixed decimal_float UTF UCS ASCII
    HP_complex_float=81 HP_float128 HP_complex_float128 HP_floathpintel HP_imaginary_float90
    HP_imaginary_float128""",
)
LANGUAGES = _numbered(
    "DW_LANG_",
    """C89=1 C Ada83 C_plus_plus Cobol74 Cobol85 Fortran77 Fortran90 Pascal83 Modula2 Java C99 Ada95
    Fortran95 PLI ObjC ObjC_plus_plus UPC D Python OpenCL Go Modula3 Haskell C_plus_plus_03
    C_plus_plus_11 OCaml Rust C11 Swift Julia Dylan C_plus_plus_14 Fortran03 Fortran08 RenderScript
    BLISS Kotlin Zig Crystal C_plus_plus_17=2a C_plus_plus_20 C17 Fortran18 Ada2005 Ada2012 HIP
    Assembly C_sharp Mojo GLSL GLSL_ES HLSL OpenCL_CPP CPP_for_OpenCL SYCL Metal=3d Ruby=40 Move Hylo
    Mips_Assembler=8001 GOOGLE_RenderScript=8e57 BORLAND_Delphi=b000""",
)
LANGUAGE_NAMES = _numbered(
    "DW_LNAME_",
    """Ada=1 BLISS C C_plus_plus Cobol Crystal D Dylan Fortran Go Haskell Java Julia Kotlin Modula2 Modula3
    ObjC ObjC_plus_plus OCaml OpenCL_C Pascal PLI Python RenderScript Rust Swift UPC Zig Assembly
    C_sharp Mojo GLSL GLSL_ES HLSL OpenCL_CPP CPP_for_OpenCL SYCL Ruby Move Hylo Metal=2c""",
)
DWARF_CONVENTIONS = _numbered(
    "DW_CC_",
    """normal=1 program nocall pass_by_reference pass_by_value GNU_renesas_sh=40 GNU_borland_fastcall_i386
    BORLAND_safecall=b0 BORLAND_stdcall BORLAND_pascal BORLAND_msfastcall BORLAND_msreturn
    BORLAND_thiscall BORLAND_fastcall LLVM_vectorcall=c0 LLVM_Win64 LLVM_X86_64SysV LLVM_AAPCS
    LLVM_AAPCS_VFP LLVM_IntelOclBicc LLVM_SpirFunction LLVM_DeviceKernel LLVM_Swift LLVM_PreserveMost
    LLVM_PreserveAll LLVM_X86RegCall LLVM_M68kRTD LLVM_PreserveNone LLVM_RISCVVectorCall
    LLVM_SwiftTail LLVM_RISCVVLSCall GDB_IBM_OpenCL=ff""",
)
OPERATIONS = _numbered(
    "DW_OP_",
    """addr=3 deref=6 const1u=8 const1s const2u const2s const4u const4s const8u const8s constu consts dup
    drop over pick swap rot xderef abs and div minus mod mul neg not or plus plus_uconst shl shr shra
    xor bra eq ge gt le lt ne skip regx=90 fbreg bregx piece deref_size xderef_size nop
    push_object_address call2 call4 call_ref form_tls_address call_frame_cfa bit_piece implicit_value
    stack_value LLVM_fragment=1000 LLVM_convert LLVM_tag_offset LLVM_entry_value LLVM_implicit_pointer
    LLVM_arg LLVM_extract_bits_sext LLVM_extract_bits_zext""",
)
OPERATIONS |= {
    first + n: f"DW_OP_{name}{n}"
    for first, name in ((0x30, "lit"), (0x50, "reg"), (0x70, "breg"))
    for n in range(32)
}
OPERATION_ARGUMENTS = {
    f"DW_OP_{name}": count
    for count, names in (
        (1, "constu consts deref_size plus_uconst regx LLVM_tag_offset LLVM_entry_value LLVM_arg"),
        (1, " ".join(f"breg{n}" for n in range(32))),
        (2, "bregx LLVM_fragment LLVM_convert LLVM_extract_bits_sext LLVM_extract_bits_zext"),
    )
    for name in names.split()
}
MACRO_TYPES = _numbered("DW_MACINFO_", "define=1 undef start_file end_file vendor_ext=ff")
ENUM_KINDS = _numbered("DW_APPLE_ENUM_KIND_", "Closed Open")
EMISSION_KINDS = _numbered("", "NoDebug FullDebug LineTablesOnly DebugDirectivesOnly")
NAME_TABLE_KINDS = _numbered("", "Default GNU None Apple")
CHECKSUM_KINDS = _numbered("CSK_", "MD5=1 SHA1 SHA256")
FIXED_POINT_KINDS = _numbered("", "Binary Decimal Rational")

# Sets of flags. Access and inheritance are two-bit fields, each with a name for both bits together.
FLAGS = _numbered(
    "DIFlag",
    """Private=1 Protected Public FwdDecl AppleBlock=8 ReservedBit4=10 Virtual=20 Artificial=40 Explicit=80
    Prototyped=100 ObjcClassComplete=200 ObjectPointer=400 Vector=800 StaticMember=1000
    LValueReference=2000 RValueReference=4000 ExportSymbols=8000 SingleInheritance=10000
    MultipleInheritance=20000 VirtualInheritance=30000 IntroducedVirtual=40000 BitField=80000
    NoReturn=100000 TypePassByValue=400000 TypePassByReference=800000 EnumClass=1000000 Thunk=2000000
    NonTrivial=4000000 BigEndian=8000000 LittleEndian=10000000 AllCallsDescribed=20000000
    NameIsSimplified=40000000""",
)
SUBPROGRAM_FLAGS = _numbered(
    "DISPFlag",
    """Virtual=1 PureVirtual LocalToUnit=4 Definition=8 Optimized=10 Pure=20 Elemental=40 Recursive=80
    MainSubprogram=100 Deleted=200 ObjCDirect=800""",
)

# The words of each numeric field, by its name.
FIELD_WORDS = {
    "tag": TAGS,
    "encoding": ENCODINGS,
    "language": LANGUAGES,
    "runtimeLang": LANGUAGES,
    "sourceLanguageName": LANGUAGE_NAMES,
    "cc": DWARF_CONVENTIONS,
    "type": MACRO_TYPES,
    "enumKind": ENUM_KINDS,
    "emissionKind": EMISSION_KINDS,
    "nameTableKind": NAME_TABLE_KINDS,
    "checksumkind": CHECKSUM_KINDS,
    "kind": FIXED_POINT_KINDS,
}
FIELD_FLAGS = {"flags": FLAGS, "spFlags": SUBPROGRAM_FLAGS}
