"""The examples in the docstrings. Each may take `import k8slab` as read."""

import doctest
from importlib import import_module

import pytest

import k8slab
from k8slab.classroom import registry
from k8slab.support import files

MODULES = [
    ".".join(path.relative_to(files.ROOT).with_suffix("").parts)
    for path in sorted((files.ROOT / "k8slab").rglob("*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]


@pytest.mark.parametrize("module", MODULES)
def test_examples(module, said, monkeypatch):
    monkeypatch.setattr(registry, "_KNOWN", dict(registry.recipes()))  # an example adds an exercise
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    failed, tried = doctest.testmod(import_module(module), globs={"k8slab": k8slab}, optionflags=flags)
    assert (failed, tried > 0) == (0, True)
