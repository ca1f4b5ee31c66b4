"""Cutting a file into passages: by its definitions where there is a grammar, and into windows of lines elsewhere."""

import re
import time
from collections import deque
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import NamedTuple

from tree_sitter import Language, Node, Parser

from beacon.memory.repo.tree import Source

WINDOW_LINES = 40
LONGEST_PASSAGE = 60
LONGEST_NAME = 200
MAX_NESTING = 12
MAX_PARSE_S = 2.0
"""Of processor time. The largest file that is indexed takes a quarter of it, if it is code."""
MOST_OPEN_ANGLES = 500
"""Each `<` may open a type's arguments, and on a run of them a parser needs their square in memory."""

_GRAMMARS: Mapping[str, tuple[str, str]] = {
    suffix: (module, function)
    for suffixes, module, function in (
        ("py pyi", "python", "language"),
        ("js jsx mjs cjs", "javascript", "language"),
        ("ts mts cts", "typescript", "language_typescript"),
        ("tsx", "typescript", "language_tsx"),
        ("go", "go", "language"),
        ("rs", "rust", "language"),
        ("java", "java", "language"),
        ("c", "c", "language"),
        ("h cc cpp cxx hh hpp hxx", "cpp", "language"),
    )
    for suffix in suffixes.split()
}
# The grammars name their nodes so much alike that one table serves them all.
_DEFINITIONS = frozenset(
    """function_definition function_declaration generator_function_declaration function_item function_signature_item
    method_definition method_declaration constructor_declaration type_alias_declaration type_definition type_item
    type_spec type_alias struct_item enum_item union_item enum_specifier union_specifier macro_definition
    preproc_function_def annotation_type_declaration alias_declaration""".split()
)
_SCOPES = frozenset(
    """class_definition class_declaration abstract_class_declaration interface_declaration enum_declaration
    record_declaration class_specifier struct_specifier trait_item impl_item mod_item namespace_definition
    internal_module""".split()
)
_BINDINGS = frozenset(
    """assignment assignment_expression variable_declarator const_spec var_spec const_item static_item preproc_def
    init_declarator public_field_definition field_definition""".split()
)
_WRAPPERS = frozenset(
    """decorated_definition export_statement template_declaration expression_statement lexical_declaration
    variable_declaration type_declaration const_declaration var_declaration ambient_declaration declaration
    field_declaration constant_declaration""".split()
)
_GROUPS = frozenset(
    """if_statement else_clause elif_clause try_statement except_clause block preproc_if preproc_ifdef preproc_else
    preproc_elif linkage_specification declaration_list enum_body_declarations var_spec_list ERROR""".split()
)
_PREAMBLES = frozenset("comment line_comment block_comment attribute_item decorator".split())
_FUNCTIONS = frozenset("arrow_function function_expression generator_function class".split())


class Passage(NamedTuple):
    """Lines `start` to `end`, counted from 1."""

    start: int
    end: int
    title: tuple[str, ...] = ()
    """The names of what it is part of, outermost first."""
    defines: tuple[str, ...] = ()


def has_grammar(path: str) -> bool:
    """Whether this is code that is cut by its syntax."""
    return _suffix(path) in _GRAMMARS


def passages(source: Source) -> list[Passage]:
    """In order. Every line with anything on it is in exactly one."""
    cutter = _Cutter(source.lines)
    if has_grammar(source.path) and (root := _parse(source)):
        cutter.visit(root, ())
    cutter.cut(len(source.lines), ())
    return cutter.passages


def _parse(source: Source) -> Node | None:
    """`None` for text that makes the parser crawl, which is then cut as if it had no grammar."""
    if any(run.count("<") > MOST_OPEN_ANGLES for run in re.findall("<[^>;{}]*", source.text)):
        return None
    parser, data = Parser(_language(*_GRAMMARS[_suffix(source.path)])), source.text.encode()
    deadline = time.thread_time() + MAX_PARSE_S
    try:
        # Only a parse that reads through a function can be stopped.
        tree = parser.parse(
            lambda at, _: data[at : at + 4096], progress_callback=lambda *_: time.thread_time() > deadline
        )
    except ValueError:
        return None
    return tree.root_node


class _Cutter:
    """Goes down a file once, and ends a passage wherever a definition starts or ends."""

    def __init__(self, lines: list[str]) -> None:
        self.passages: list[Passage] = []
        self._lines = lines
        self._done = 0
        self._defined: deque[tuple[int, str]] = deque()

    def visit(self, parent: Node, scope: tuple[str, ...], depth: int = 0) -> None:
        preamble, preamble_end = None, -1
        for outer in parent.named_children if depth < MAX_NESTING else ():
            row = outer.start_point[0]
            before = preamble if preamble is not None and preamble_end >= row else row
            if outer.type in _PREAMBLES:
                if not self._lines[row][: outer.start_point[1]].strip():
                    preamble, preamble_end = before, _last_line(outer)
                continue
            preamble = None
            for node in _unwrapped(outer):
                if node.type in _GROUPS:
                    self.visit(node, scope, depth + 1)
                elif name := _name(node):
                    self._define(node, name, before, scope, depth)

    def cut(self, end: int, title: tuple[str, ...]) -> None:
        """Make passages of the lines that remain up to `end`."""
        end = min(end, len(self._lines))
        while self._done < end:
            start = self._done
            if not self._lines[start].strip():
                self._done += 1
                continue
            stop = self._done = end if end - start <= LONGEST_PASSAGE else self._pause_after(start)
            while not self._lines[stop - 1].strip():
                stop -= 1
            defines = []
            while self._defined and self._defined[0][0] < self._done:
                defines.append(self._defined.popleft()[1])
            self.passages.append(Passage(start + 1, stop, title, tuple(defines)))

    def _define(self, node: Node, name: str, before: int, scope: tuple[str, ...], depth: int) -> None:
        body, value = node.child_by_field_name("body"), node.child_by_field_name("value")
        value = value or node.child_by_field_name("right")
        if node.type in _BINDINGS and not (value and value.type in _FUNCTIONS):
            self._defined.append((node.start_point[0], name))
            return
        if body is None and (node.type in _SCOPES or node.type.endswith("_specifier")):
            return  # Only a mention, such as `struct point;`.
        self.cut(before, scope)
        if node.type not in ("impl_item", "namespace_definition"):
            self._defined.append((node.start_point[0], name))
        if body and node.type in _SCOPES:
            self.visit(body, (*scope, name), depth + 1)
        self.cut(_last_line(node), (*scope, name))

    def _pause_after(self, start: int) -> int:
        """Where a window ends: at a blank line, if there is one near."""
        rows = range(start + WINDOW_LINES, start + WINDOW_LINES // 2, -1)
        return next((row for row in rows if not self._lines[row].strip()), start + WINDOW_LINES)


def _unwrapped(node: Node, depth: int = 0) -> Iterator[Node]:
    if node.type in _WRAPPERS and depth < MAX_NESTING:
        for child in node.named_children:
            yield from _unwrapped(child, depth + 1)
    else:
        yield node


def _name(node: Node) -> str | None:
    if not (node.type in _DEFINITIONS or node.type in _SCOPES or node.type in _BINDINGS):
        return None
    # C wraps a name in declarators, and `a::b` and `a.b` define `b`.
    fields = ("name", "declarator", "left", "property", "type")
    while inner := next(filter(None, map(node.child_by_field_name, fields)), None) or _inner_declarator(node):
        node = inner
    return node.text.decode(errors="replace")[:LONGEST_NAME] if node.type.endswith("identifier") and node.text else None


def _inner_declarator(node: Node) -> Node | None:
    return node.named_children[-1] if node.type.endswith("_declarator") and node.named_children else None


def _last_line(node: Node) -> int:
    """Some nodes take in the line end after them."""
    return node.end_point[0] + (node.end_point[1] > 0)


def _suffix(path: str) -> str:
    return path.rpartition(".")[2].lower()


@cache
def _language(module: str, function: str) -> Language:
    return Language(getattr(import_module(f"tree_sitter_{module}"), function)())
