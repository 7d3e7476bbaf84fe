"""The value of an answer such as `5 * Mi`, worked out without running it, in bounded time and space."""

from __future__ import annotations

import ast
import math
import operator
import re
import textwrap
from collections.abc import Callable, Mapping
from typing import Any

from k8slab.classroom.answers.code import Code
from k8slab.support.errors import InputError

_MOST_STEPS = 5_000
_LONGEST_TEXT = 100_000
_MOST_BITS = 256
_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{function.__name__: function for function in (abs, float, int, len, max, min, sorted, str, sum)},
    **{f"math.{name}": getattr(math, name) for name in ("ceil", "floor", "log", "log2", "sqrt", "trunc")},
    "round": lambda number, digits=None: round(number, digits and max(digits, -30)),
    "textwrap.dedent": textwrap.dedent,
}
_TEXT_METHODS = ("strip", "lstrip", "rstrip", "lower", "upper", "split")
_COLLECTIONS: dict[type[ast.AST], Callable[..., Any]] = {ast.List: list, ast.Tuple: tuple, ast.Set: set}

Variables = Mapping[str, Any]  # those of the helper that is being worked out


def value_of(expression: ast.expr, code: Code, place: int) -> Any:
    """What the expression gives at this place in the code."""
    try:
        return _Calculator(code).value(expression, place, {})
    except InputError:
        raise
    except (ArithmeticError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise InputError(f"working it out ends with {type(error).__name__}") from None


def _needs_running(node: ast.AST) -> InputError:
    text = textwrap.shorten(ast.unparse(node), 60, placeholder=" ...")
    return InputError(f"`{text}` would have to be run. Write the value that it gives")


class _Calculator:
    def __init__(self, code: Code) -> None:
        self.code = code
        self.steps = 0

    def value(self, node: ast.expr, place: int, variables: Variables) -> Any:
        self.steps += 1
        if self.steps > _MOST_STEPS:
            raise InputError("it takes too many steps to work out")
        return _bounded(self._value(node, place, variables))

    def _value(self, node: ast.expr, place: int, variables: Variables) -> Any:
        def of(inner: ast.expr) -> Any:
            return self.value(inner, place, variables)

        match node:
            case ast.Constant(value=literal):
                return literal
            case ast.Name(id=name):
                return variables[name] if name in variables else self._variable(name, place)
            case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items):
                return _COLLECTIONS[type(node)](map(of, items))
            case ast.Subscript(value=collection, slice=index):
                return of(collection)[of(index)]
            case ast.UnaryOp(op=sign, operand=operand) if type(sign) in _OPERATORS:
                return _OPERATORS[type(sign)](of(operand))
            case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATORS:
                return _arithmetic(of(left), sign, of(right))
            case ast.JoinedStr(values=parts):
                return "".join(map(of, parts))
            case ast.FormattedValue(value=inner, conversion=-1, format_spec=spec):
                layout = of(spec) if spec else ""
                if not re.search(r"\d{3}", layout):  # a huge width would make a huge text
                    return format(of(inner), layout)
            case ast.Call(args=arguments, keywords=keywords):
                named = {str(keyword.arg): of(keyword.value) for keyword in keywords}
                return self._function(node.func, place, variables)(*map(of, arguments), **named)
        raise _needs_running(node)

    def _variable(self, name: str, place: int) -> Any:
        origins = self.code.origins(name, place)
        if not origins:
            raise InputError(f"`{name}` is not set in the notebook. If it is a word, put it in quotes")
        origin = origins[-1]
        statement = self.code.statements[origin]
        return self.value(_assigned_by(statement, name), origin, {})

    def _function(self, node: ast.expr, place: int, variables: Variables) -> Callable[..., Any]:
        if isinstance(node, ast.Attribute) and node.attr in _TEXT_METHODS:
            return getattr(str(self.value(node.value, place, variables)), node.attr)  # type: ignore[no-any-return]
        first_name, dot, rest = ast.unparse(node).partition(".")
        origins = self.code.origins(first_name, place)
        statement = self.code.statements[origins[-1]] if origins else None
        if isinstance(statement, ast.FunctionDef) and not rest:
            return lambda *arguments, **named: self._helper(statement, place, arguments, named)
        full_name = _imported_by(statement, first_name) + dot + rest if statement else first_name + dot + rest
        if full_name not in _FUNCTIONS:
            raise _needs_running(node)
        return _FUNCTIONS[full_name]

    def _helper(self, helper: ast.FunctionDef, place: int, arguments: tuple[Any, ...], named: Variables) -> Any:
        """A student's own function, if it only sets variables and returns."""
        parameters = [parameter.arg for parameter in helper.args.args]
        defaults = [self.value(default, place, {}) for default in helper.args.defaults]
        variables = dict(zip(reversed(parameters), reversed(defaults), strict=False))
        variables |= dict(zip(parameters, arguments, strict=False))
        variables |= named
        for statement in helper.body:
            match statement:
                case ast.Expr(value=ast.Constant()):  # its docstring
                    pass
                case ast.Assign(targets=[ast.Name(id=name)], value=expression):
                    variables[name] = self.value(expression, place, variables)
                case ast.Return(value=ast.expr() as expression) if not helper.decorator_list:
                    return self.value(expression, place, variables)
                case _:
                    break
        raise _needs_running(ast.Name(helper.name))


def _assigned_by(statement: ast.stmt, name: str) -> ast.expr:
    """The expression that this statement makes `name` equal to."""
    match statement:
        case ast.AnnAssign(target=ast.Name(), value=ast.expr() as expression):
            return expression
        case ast.AugAssign(target=ast.Name(), op=sign, value=expression):
            return ast.BinOp(ast.Name(name), sign, expression)
        case ast.Assign(targets=targets, value=expression):
            for target in targets:
                if isinstance(target, ast.Name) and target.id == name:
                    return expression
                names = [ast.unparse(item) for item in target.elts] if isinstance(target, ast.Tuple) else []
                if name in names and all(map(str.isidentifier, names)):  # a, b = 1, 2
                    return ast.Subscript(expression, ast.Constant(names.index(name)))
    raise _needs_running(statement)


def _imported_by(statement: ast.stmt, name: str) -> str:
    """What `name` stands for after an import, such as `math.ceil`. It is empty after any other statement."""
    if isinstance(statement, ast.Import | ast.ImportFrom):
        module = f"{statement.module}." if isinstance(statement, ast.ImportFrom) else ""
        for alias in statement.names:
            if (alias.asname or alias.name) == name:
                return module + alias.name
    return ""


def _arithmetic(left: Any, sign: ast.operator, right: Any) -> Any:
    both_are_numbers = isinstance(left, int | float) and isinstance(right, int | float)
    if not both_are_numbers and not isinstance(sign, ast.Add):
        raise InputError("only numbers can be multiplied, divided or subtracted")
    if isinstance(sign, ast.Pow | ast.LShift) and abs(right) > _MOST_BITS:
        raise InputError("the number is too big")
    return _OPERATORS[type(sign)](left, right)


def _bounded(value: Any) -> Any:
    if _size(value) > _LONGEST_TEXT or (isinstance(value, int) and value.bit_length() > _MOST_BITS):
        raise InputError("the value is too big")
    return value


def _size(value: Any) -> int:
    if isinstance(value, list | tuple | set):
        return 1 + sum(100 + _size(item) for item in value)  # so that a list holds fewer than a thousand items
    return len(value) if isinstance(value, str | bytes) else 1
