"""Tell the statements that a file's exercises depend on from its demos and experiments."""

import ast
import symtable
from collections.abc import Iterable, Iterator

from grader_cli.course.outline import Definition


def needed_statements(statements: list[ast.stmt], exercises: Iterable[str]) -> set[ast.stmt]:
    """Keep imports and definitions, and whatever sets a name that the exercises lead to."""
    pending = set(exercises)
    seen = set(pending)
    setters: dict[str, list[ast.stmt]] = {}
    for statement in statements:
        for name in bound_by(statement) | _changed_by(statement):
            setters.setdefault(name, []).append(statement)
    reached: set[ast.stmt] = set()
    while pending:
        for statement in set(setters.get(pending.pop(), ())) - reached:
            reached.add(statement)
            new = set(_globals_read_by(statement)) - seen
            pending |= new
            seen |= new
    harmless = Definition | ast.Import | ast.ImportFrom
    return reached | {statement for statement in statements if isinstance(statement, harmless)}


def bound_by(node: ast.AST) -> set[str]:
    """Name what a top-level statement would define."""
    if isinstance(node, Definition):
        return {node.name}
    if isinstance(node, ast.alias):
        return {node.asname or node.name.partition(".")[0]}
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Store) else set()
    return {name for child in ast.iter_child_nodes(node) for name in bound_by(child)}


def _changed_by(statement: ast.stmt) -> set[str]:
    """Name the objects in `table[0] = ...` and `Layer.forward = ...`."""
    targets = statement.targets if isinstance(statement, ast.Assign) else []
    parts = (each.value for each in targets if isinstance(each, ast.Attribute | ast.Subscript))
    return {part.id for part in parts if isinstance(part, ast.Name)}


def _globals_read_by(statement: ast.stmt) -> Iterator[str]:
    try:
        scopes = [symtable.symtable(ast.unparse(statement), "", "exec")]
    except SyntaxError:
        return  # it cannot run either
    while scopes:
        scope = scopes.pop()
        scopes += scope.get_children()
        for symbol in scope.get_symbols():
            if symbol.is_global() and symbol.is_referenced():
                yield symbol.get_name()
