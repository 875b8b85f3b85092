"""Attributes, attribute groups and calling conventions."""

from __future__ import annotations

from difftest.ir.attributes import Attributes
from difftest.ir.limits import MAX_ALIGNMENT
from difftest.ir.parser.types import TypeParser
from difftest.ir.spelling import quote

_WITH_TYPE = frozenset(("byval", "byref", "elementtype", "inalloca", "preallocated", "sret"))
_WITH_NUMBER = frozenset(("align", "alignstack", "dereferenceable", "dereferenceable_or_null"))
_OTHERS = """
    allocalign allockind allocptr allocsize alwaysinline argmemonly builtin captures cold convergent
    coro_elide_safe coro_only_destroy_when_complete dead_on_return dead_on_unwind denormal_fpenv
    disable_sanitizer_instrumentation fn_ret_thunk_extern hot hybrid_patchable immarg inaccessiblememonly
    inaccessiblemem_or_argmemonly initializes inlinehint inreg jumptable memory minsize mustprogress naked
    nest noalias nobuiltin nocallback nocapture nocf_check nocreateundeforpoison nodivergencesource
    noduplicate noext nofpclass nofree noimplicitfloat noinline nomerge nonlazybind nonnull noprofile
    norecurse noredzone noreturn nosanitize_bounds nosanitize_coverage nosync noundef nounwind
    null_pointer_is_valid optdebug optforfuzzing optnone optsize presplitcoroutine range readnone readonly
    returned returns_twice safestack sanitize_address sanitize_alloc_token sanitize_hwaddress
    sanitize_memory sanitize_memtag sanitize_numerical_stability sanitize_realtime
    sanitize_realtime_blocking sanitize_thread sanitize_type shadowcallstack signext skipprofile
    speculatable speculative_load_hardening ssp sspreq sspstrong strictfp swiftasync swifterror swiftself
    uwtable vscale_range willreturn writable writeonly zeroext
"""
_KEYWORDS = frozenset(_OTHERS.split()) | _WITH_TYPE | _WITH_NUMBER
_ALIGNMENTS = {str(1 << power): 1 << power for power in range(13)}
_CONVENTION_PREFIXES = ("aarch64_", "amdgpu_", "ptx_", "spir_")


class AttributeParser(TypeParser):
    def __init__(self, text: str, file: str) -> None:
        super().__init__(text, file)
        self._groups: dict[str, Attributes] = {}
        self._group_uses: list[tuple[Attributes, str]] = []

    def attributes(self) -> Attributes:
        """Any number of them. Those of a group `#n` are filled in by `finish_attributes`."""
        attributes: Attributes = {}
        while True:
            token = self.tokens[self.at]
            if token in _KEYWORDS:
                self.at += 1
                self._keyword_attribute(token, attributes)
            elif token[:1] not in '"#':
                return attributes
            elif self.at_string():
                key = quote(self.string())
                attributes[key] = self.string() if self.accept("=") else ""
            elif token[:1] == "#" and token[1:].isdigit():
                self._group_uses.append((attributes, self.take()))
            else:
                return attributes

    def _keyword_attribute(self, name: str, attributes: Attributes) -> None:
        if name == "align" and self.tokens[self.at] in _ALIGNMENTS:
            attributes[name] = self.alignment()
        elif name in _WITH_NUMBER:
            number = self.alignment if name.startswith("align") else self._byte_count
            self.accept("=")
            attributes[name] = self.parenthesised(number) if self.peek() == "(" else number()
        elif self.tokens[self.at] != "(":
            attributes[name] = None
        elif name in _WITH_TYPE:
            attributes[name] = self.parenthesised(self.type)
        else:
            text = " ".join(self.balanced()).replace("( ", "(").replace(" )", ")").replace(" ,", ",")
            attributes[name] = text.replace(" ", "") if name in ("allocsize", "vscale_range") else text

    def _byte_count(self) -> int:
        return self.bounded((1 << 64) - 1, "a size")

    def alignment(self) -> int:
        if usual := _ALIGNMENTS.get(self.tokens[self.at]):
            self.at += 1
            return usual
        number = self.bounded(MAX_ALIGNMENT, "an alignment")
        if number.bit_count() != 1:
            raise self.error("an alignment must be a power of two")
        return number

    def convention(self) -> str:
        token = self.tokens[self.at]
        if token in self._types:
            return ""
        if token[:2] == "cc" and token[2:].isdigit():
            return f"cc {self.take()[2:]}"
        if not (token[:1].isalpha() and (token.endswith("cc") or token.startswith(_CONVENTION_PREFIXES))):
            return ""
        self.at += 1
        if token == "cc":
            return f"cc {self.unsigned()}"
        if self.peek() == "(":
            return f"{token}({self.parenthesised(self.unsigned)})"
        return "" if token == "ccc" else token

    def attribute_group(self) -> None:
        """`attributes #n = { ... }`, from just after the keyword."""
        name = self.take()
        if name[:1] != "#":
            raise self.expected("an attribute group such as #0")
        self.expect("=")
        self.expect("{")
        self._groups.setdefault(name, {}).update(self.attributes())
        self.expect("}")

    def finish_attributes(self) -> None:
        for attributes, name in self._group_uses:
            attributes.update(self._groups.get(name, {}))  # LLVM, too, takes a missing group as empty
