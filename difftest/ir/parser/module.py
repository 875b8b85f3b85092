"""The top level of a file: target lines, globals, functions and comdats."""

from __future__ import annotations

from typing import TypeAlias, TypeVar

from difftest.ir.attributes import AttributeList, Attributes
from difftest.ir.datalayout import layout_of
from difftest.ir.errors import InputError
from difftest.ir.module import Comdat, Function, GlobalAlias, GlobalValue, GlobalVariable, Module
from difftest.ir.parser.bodies import BodyParser
from difftest.ir.parser.cursor import END, symbol_key, symbol_name
from difftest.ir.types import VOID, FunctionType, PointerType, Type
from difftest.ir.values import Value

G = TypeVar("G", bound=GlobalValue)
_Parameter: TypeAlias = tuple[Type, Attributes, str] | None
"""With its name's token. None is `...`."""

_LINKAGES = (
    *("private", "internal", "available_externally", "linkonce", "weak", "common", "appending"),
    *("extern_weak", "linkonce_odr", "weak_odr", "external"),
)
_QUALIFIERS = {
    **dict.fromkeys(_LINKAGES, "linkage"),
    **dict.fromkeys(("dso_local", "dso_preemptable"), "dso_local"),
    **dict.fromkeys(("default", "hidden", "protected"), "visibility"),
    **dict.fromkeys(("dllimport", "dllexport"), "dll_storage"),
    **dict.fromkeys(("unnamed_addr", "local_unnamed_addr"), "unnamed_addr"),
    "thread_local": "thread_local",
}
_DEFAULT_QUALIFIERS = ("external", "default", "dso_preemptable")
_SANITIZERS = ("no_sanitize_address", "no_sanitize_hwaddress", "sanitize_memtag", "sanitize_address_dyninit")
_SELECTIONS = ("any", "exactmatch", "largest", "nodeduplicate", "samesize")
_UNTYPED_ALIASEES = ("bitcast", "getelementptr", "addrspacecast", "inttoptr")
_PROPERTIES = frozenset(("section", "partition", "align", "comdat"))
_ROLES = ("prefix", "prologue", "personality")
_MOST_REMEMBERED = 4096
_intrinsics: dict[str, tuple[list[str], list[_Parameter]]] = {}


class ModuleParser(BodyParser):
    def __init__(self, text: str, file: str) -> None:
        super().__init__(text, file)
        self._comdats: dict[str, Comdat] = {}
        self._blocks: dict[str, dict[str, Value]] = {}

    def parse(self) -> Module:
        while (token := self.take()) != END:
            if token[0] != "%":
                self.check_types()
            self._entity(token)
            self.finish_locals()
        self.finish_types()
        self.check_types()
        self.finish_values(self._blocks)
        self.finish_metadata()
        self.finish_attributes()
        return self.module

    def _entity(self, token: str) -> None:
        match token if token[0].isalpha() or len(token) == 1 else token[0] + "name":
            case "define" | "declare":
                self._function(token)
            case "!name":
                self.metadata_definition(token)
            case "@name":
                self._variable_or_alias(token)
            case "%name":
                self.type_definition(token)
            case "$name":
                self.expect("=")
                self.expect("comdat")
                self._comdat(token).selection = self.expect_any(_SELECTIONS, "a selection kind")
            case "^name":
                self._skip_summary_entry()
            case "attributes":
                self.attribute_group()
            case "target":
                self._target()
            case "source_filename":
                self.expect("=")
                self.module.source_filename = self.string()
            case "module":
                self.expect("asm")
                self.module.inline_asm += self.string().removesuffix("\n").split("\n")
            case "uselistorder":
                self.use_list_order(self.typed_constant())
            case "uselistorder_bb":
                self._block_use_list_order()
            case _:
                raise self.expected("a definition or a declaration")

    def _target(self) -> None:
        what = self.expect_any(("triple", "datalayout"), "'triple' or 'datalayout'")
        self.expect("=")
        text = self.string()
        if what == "triple":
            self.module.triple = text
            return
        try:
            self.module.layout = layout_of(text)
        except InputError as error:
            raise self.error(str(error)) from None

    def _skip_summary_entry(self) -> None:
        self.expect("=")
        self.expect_any(
            ("module:", "gv:", "typeid:", "typeidCompatibleVTable:", "flags:", "blockcount:"), "a summary"
        )
        if self.peek() == "(":
            self.balanced()
        else:
            self.integer()

    def _block_use_list_order(self) -> None:
        function = self._symbol("@", "a function")
        self.expect(",")
        block = self._blocks.get(symbol_key(function), {}).get(symbol_key(self._symbol("%", "a block")))
        if block is None:
            raise self.error(f"{function} has no such block")
        self.use_list_order(block)

    def _symbol(self, sigil: str, what: str) -> str:
        token = self.take()
        if len(token) < 2 or token[0] != sigil:
            raise self.expected(what)
        return token

    def _comdat(self, token: str) -> Comdat:
        return self._named_comdat(symbol_name(token) or token[1:].strip('"'))

    def _named_comdat(self, name: str) -> Comdat:
        return self._comdats.setdefault(name, Comdat(name))

    def _qualifiers(self) -> dict[str, str]:
        """By the field of `GlobalValue` that each one sets."""
        qualifiers = {}
        while word := self.accept_any(_QUALIFIERS):
            model = f"({' '.join(self.balanced())})" if word == "thread_local" and self.peek() == "(" else ""
            qualifiers[_QUALIFIERS[word]] = word + model
        return qualifiers

    def _define_global(
        self, kind: type[G], keyword: str, position: int, space: int, qualifiers: dict[str, str]
    ) -> G:
        token = self.tokens[position]
        key = symbol_key(token)
        value = self.globals.get(key)
        if value is None or key == '@""':  # an empty name is no name, and any number may have it
            value = self.globals[key] = self.new_global(keyword, token, space)
        elif self.undefined_globals.pop(key, None) is None:
            raise self.error(f"{key} is defined twice", position)
        if not isinstance(value, kind):
            raise self.error(f"{key} is defined twice", position)
        if value.type.address_space != space:
            raise self.error(f"{key} has type {PointerType(space)}, but was used as {value.type}", position)
        if value.use_count > 1:  # LLVM replaces a placeholder here, which reverses them
            value.reorder_uses(value.uses[::-1])
        for field, word in qualifiers.items():
            if word not in _DEFAULT_QUALIFIERS:
                setattr(value, field, True if word == "dso_local" else word)
        return self.module.add(value)

    def _property(self, value: GlobalValue) -> bool:
        """Reads one of the properties that all kinds of global share, if one is next."""
        match self.accept_any(_PROPERTIES):
            case "section":
                value.section = self.string()
            case "partition":
                value.partition = self.string()
            case "align":
                value.align = self.alignment()
            case "comdat" if self.peek() == "(":
                value.comdat = self._comdat(self.parenthesised(lambda: self._symbol("$", "a comdat")))
            case "comdat":
                value.comdat = self._named_comdat(value.name)
            case _:
                return False
        return True

    def _variable_or_alias(self, token: str) -> None:
        position = self.at - 1
        self.expect("=")
        qualifiers, space = self._qualifiers(), self.address_space()
        externally_initialized = self.accept("externally_initialized")
        keyword = self.expect_any(("global", "constant", "alias", "ifunc"), "'global', 'constant' or 'alias'")
        type = self.type()
        if keyword in ("alias", "ifunc"):
            target = self._aliasee()
            assert isinstance(target.type, PointerType)
            alias = self._define_global(GlobalAlias, keyword, position, target.type.address_space, qualifiers)
            alias.value_type = type
            alias.append_operand(target)
            self._trailing_properties(alias)
            return
        is_declaration = qualifiers.get("linkage") in ("external", "extern_weak")
        initializer = None if is_declaration else self.constant(type)
        variable = self._define_global(GlobalVariable, keyword, position, space, qualifiers)
        variable.value_type, variable.initializer = type, initializer
        variable.is_constant = keyword == "constant"
        variable.externally_initialized = externally_initialized
        self._trailing_properties(variable)
        variable.attributes = self.attributes()

    def _aliasee(self) -> Value:
        self.expect(",")
        target = self.untyped_expression() if self.peek() in _UNTYPED_ALIASEES else self.typed_constant()
        if not isinstance(target.type, PointerType):
            raise self.error("an alias or an ifunc must stand for a pointer")
        return target

    def _trailing_properties(self, value: GlobalValue) -> None:
        while self.accept(","):
            if isinstance(value, GlobalVariable) and self.peek() in _SANITIZERS:
                value.sanitizers.append(self.take())
            elif isinstance(value, GlobalVariable) and self.accept("code_model"):
                value.code_model = self.string()
            elif not self._property(value):
                value.metadata.append(self.attachment())

    def _parameters(self) -> list[_Parameter]:
        """The same intrinsics are declared in module after module, so their lists are remembered."""
        name, start = self.tokens[self.at - 1], self.at
        spelling, listed = _intrinsics.get(name) or ([], [])
        if spelling and self.tokens[start : start + len(spelling)] == spelling:
            self.at += len(spelling)
        else:
            self.expect("(")
            listed, spelling = self.listed(self._parameter, ")"), self.tokens[start : self.at]
            if not name.startswith("@llvm.") or any(token[0] in '%#"' for token in spelling):
                return listed
            if len(_intrinsics) < _MOST_REMEMBERED:
                _intrinsics[name] = spelling, listed
        return [each and (each[0], dict(each[1]), "") for each in listed]

    def _parameter(self) -> _Parameter:
        if self.accept("..."):
            return None
        type = self.type()
        if type is VOID or type.__class__ is FunctionType:
            raise self.error(f"a parameter cannot have type {type}")
        attributes = self.attributes()
        return type, attributes, self._symbol("%", "a name") if self.tokens[self.at][:1] == "%" else ""

    def _function(self, keyword: str) -> None:
        metadata = list(self.attachments())
        qualifiers, convention, result_attributes = self._qualifiers(), self.convention(), self.attributes()
        result, position = self.type(), self.at
        name = self._symbol("@", "a function name")
        listed = self._parameters()
        parameters = [parameter for parameter in listed if parameter]
        qualifiers |= self._qualifiers()
        space = self.address_space(self.module.layout.program_address_space)
        function = self._define_global(Function, "function", position, space, qualifiers)
        function.set_function_type(FunctionType(result, [type for type, _, _ in parameters], None in listed))
        function.convention, function.metadata = convention, metadata
        attributes = {index: attributes for index, (_, attributes, _) in enumerate(parameters) if attributes}
        function.attributes = AttributeList(self.attributes(), result_attributes, attributes)
        self._function_properties(function)
        if keyword == "define":
            function.metadata += self.attachments()
            self._blocks[symbol_key(name)] = self.body(function, [token for _, _, token in parameters])

    def _function_properties(self, function: Function) -> None:
        align = function.attributes.function.pop("align", None)
        function.align = align if isinstance(align, int) else None
        while self._property(function):
            pass
        if self.accept("gc"):
            function.gc = self.string()
        if self.peek() in _ROLES:
            function.extras = {role: self.typed_constant() for role in _ROLES if self.accept(role)}
