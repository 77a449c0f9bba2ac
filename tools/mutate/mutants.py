"""Makes the mutants of a file: Cosmic Ray's, and the removal of a statement or of a table's member."""

import ast
import copy
import re
from functools import partial
from pathlib import Path
from typing import Callable, NamedTuple

from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names

# Of the many replacements for an operator, its opposite and its boundary. The others mostly raise a TypeError.
OPERATORS = re.compile(
    r"core/(AddNot|ZeroIterationForLoop|NumberReplacer|ExceptionReplacer|ReplaceUnaryOperator_Delete_(Not|USub)"
    r"|Replace(True|False|And|Or|Break|Continue)With\w+"
    r"|ReplaceComparisonOperator_(Eq_NotEq|NotEq_Eq|Is_IsNot|IsNot_Is|Lt_[LG]tE|LtE_[LG]t|Gt_[LG]tE|GtE_[LG]t)"
    r"|ReplaceBinaryOperator_(Add_Sub|Sub_Add|Mul_Div|Div_Mul|Pow_Mul|BitOr_BitAnd|BitAnd_BitOr))"
)


class Mutant(NamedTuple):
    path: Path
    lines: range  # of the statement that it changes
    function: str  # the function or method whose body that is in, if any
    make: Callable[[], str]

    def compiled(self):
        try:
            return compile(self.make(), self.path, "exec", dont_inherit=True)
        except SyntaxError:
            return None

    def change(self):
        """The line as it is and as it becomes, free of layout and of line numbers, so that a list of them lasts."""
        before, after = (ast.unparse(ast.parse(source)).splitlines() for source in (self.path.read_text(), self.make()))
        old, new = next((old.strip(), new.strip()) for old, new in zip(before, after) if old != new)
        return f"{self.path.name}: {_difference(old, new)}"


def _difference(old, new):
    """Of a long line, only the words around the change."""
    old_words, new_words = old.split(), new.split()
    while old_words[:4] == new_words[:4] and old_words[4:]:
        del old_words[0], new_words[0]
    while old_words[-4:] == new_words[-4:] and old_words[4:]:
        del old_words[-1], new_words[-1]
    return f"{' '.join(old_words)}  ->  {' '.join(new_words)}"


def mutants_of(path):
    source = path.read_text()
    tree = ast.parse(source)
    annotations = [
        ((each.lineno, each.col_offset), (each.end_lineno, each.end_col_offset))
        for node in ast.walk(tree)
        if (each := getattr(node, "annotation", None) or getattr(node, "returns", None))
    ]
    found = [
        Mutant(path, _statement_at(tree, position[0]), _function_at(tree, position[0]), make)
        for position, make in (*_replacements(source), *_removals(tree))
        if not any(start <= position < end for start, end in annotations)
    ]
    return sorted(found, key=lambda mutant: mutant.lines.start)


def _replacements(source):
    nodes = list(ast_nodes(get_ast(source)))
    for name in filter(OPERATORS.fullmatch, operator_names()):
        operator = get_operator(name)()
        positions = [start for node in nodes for start, _ in operator.mutation_positions(node)]
        for occurrence, position in enumerate(positions):
            yield position, partial(_replaced, source, operator, occurrence)


def _replaced(source, operator, occurrence):
    # Cosmic Ray negates `if a := b:` without the brackets that it needs.
    return re.sub(
        r"\b(if|while) not (\w+ := .*):$", r"\1 not (\2):", mutate_code(source, operator, occurrence), flags=re.M
    )


def _removals(tree):
    """Cosmic Ray removes nothing, and a guard that can be removed unnoticed is what we look for."""
    for number, node in enumerate(ast.walk(tree)):
        for field, members in ast.iter_fields(node):
            for index, member in enumerate(members if isinstance(members, list) else []):
                if _can_remove(tree, node, field, member):
                    yield (member.lineno, member.col_offset), partial(_without, tree, number, field, index)


def _can_remove(tree, parent, field, member):
    if isinstance(parent, ast.BoolOp) or (field == "elts" and isinstance(parent.__dict__.get("ctx"), ast.Load)):
        return isinstance(parent, ast.BoolOp) or _is_table(tree, parent)
    if isinstance(parent, ast.Set):
        return True
    is_call = isinstance(member, ast.Expr) and isinstance(member.value, ast.Call)
    is_change = isinstance(member, ast.AugAssign) or (
        isinstance(member, ast.Assign) and not isinstance(member.targets[0], ast.Name)
    )
    return is_call or is_change or isinstance(member, (ast.Raise, ast.Continue))


def _is_table(tree, members):
    """A tuple or list that is looked in, looped over or kept in a constant, unlike one that is unpacked."""
    for node in ast.walk(tree):
        if members in getattr(node, "comparators", []) or getattr(node, "iter", None) is members:
            return True
    constants = [node.value for node in tree.body if isinstance(node, (ast.Assign, ast.AnnAssign))]
    return any(members is value or members in getattr(value, "values", []) for value in constants)


def _without(tree, number, field, index):
    changed = copy.deepcopy(tree)
    parent = list(ast.walk(changed))[number]
    members = getattr(parent, field)
    if isinstance(members[index], ast.stmt):
        members[index] = ast.Pass()
    else:
        del members[index]
    return ast.unparse(changed)


def _statement_at(tree, line):
    around = [node for node in ast.walk(tree) if isinstance(node, ast.stmt) and node.lineno <= line <= node.end_lineno]
    if not around:  # a decorator
        return range(line, line + 1)
    innermost = max(around, key=lambda node: node.lineno)
    return range(innermost.lineno, innermost.end_lineno + 1)


def _function_at(scope, line):
    for node in scope.body:
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)) and node.body[0].lineno <= line <= node.end_lineno:
            if isinstance(node, ast.FunctionDef):
                return node.name
            method = _function_at(node, line)
            return method and f"{node.name}.{method}"
    return ""
