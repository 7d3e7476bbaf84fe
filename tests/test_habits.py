"""What docs/architecture.md says of how the source is written."""

import ast
from collections import Counter

import pytest

from k8slab.support import files

PACKAGE = files.ROOT / "k8slab"
TREES = {
    path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_text(encoding="utf-8"))
    for path in sorted(PACKAGE.rglob("*.py"))
}
TOPICS = ("scheduler", "qos", "cgroups", "eviction", "namespaces")


def is_a_condition(node):
    is_negation = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
    is_a_test = isinstance(node, ast.Call) and ast.unparse(node.func) in ("bool", "any", "all", "isinstance")
    return is_negation or is_a_test or isinstance(node, ast.Compare | ast.BoolOp)


def is_compressed(node):
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
        is_text = isinstance(node.left, ast.Constant) and isinstance(node.left.value, str)
        return (is_text or isinstance(node.left, ast.JoinedStr | ast.List | ast.Tuple)) and is_a_condition(node.right)
    return isinstance(node, ast.NamedExpr)


@pytest.mark.parametrize("code", ["(x := 1)", "'s' * (n != 1)", "[x] * bool(y)", "f'{x}' * (not y)"])
def test_the_check_knows_compressed_code(code):
    assert is_compressed(ast.parse(code, mode="eval").body)


def test_one_step_on_a_line():
    places = [f"{name}:{node.lineno}" for name, tree in TREES.items() for node in ast.walk(tree) if is_compressed(node)]
    assert places == []


def test_no_two_classes_share_a_name():
    names = Counter(node.name for tree in TREES.values() for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_the_core_is_five_topics():
    assert {name.split("/")[1] for name in TREES if name.startswith("core/")} == {*TOPICS, "__init__.py"}


@pytest.mark.parametrize("topic", TOPICS)
def test_a_topic_says_in_which_order_to_read_all_of_it(topic):
    guide = ast.get_docstring(TREES[f"core/{topic}/__init__.py"])
    parts = {name.split("/")[2].removesuffix(".py") for name in TREES if name.startswith(f"core/{topic}/")}
    assert [part for part in sorted(parts - {"__init__"}) if part not in guide] == []
