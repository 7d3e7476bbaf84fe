"""Each keyword that the reference gives is accepted, and so is its other spelling."""

import pytest

import k8slab

POD = k8slab.pod("app")


@pytest.mark.parametrize("keyword", ["container", "name"])
def test_kill_takes_either_keyword(keyword):
    aftermath = k8slab.kill(pod=POD, release="1.16", **{keyword: "pause"})
    assert (aftermath.killed, aftermath.same_sandbox) == ("pause", False)


@pytest.mark.parametrize(
    ("method", "other_spelling", "arguments"),
    [
        ("holder", "member", {"kind": "pid"}),
        ("ps", "member", {}),
        ("hostname", "member", {}),
        ("seen_as", "writer", {"path": "/tmp/x"}),
    ],
)
def test_a_sandbox_takes_either_keyword(method, other_spelling, arguments):
    ask = getattr(k8slab.sandbox(POD), method)
    by_position = ask("app", *arguments.values())
    assert ask(**{other_spelling: "app"}, **arguments) == by_position
    assert ask(container="app", **arguments) == by_position


def test_a_container_is_named_once():
    sandbox = k8slab.sandbox(POD)
    with pytest.raises(TypeError, match="container"):
        sandbox.ps(container="app", member="pause")
    with pytest.raises(TypeError, match="container"):
        sandbox.ps("app", member="pause")
    with pytest.raises(TypeError, match="container"):
        sandbox.ps()
