"""Any input gives a result or our own error. tools/fuzz.py drives the same targets for longer."""

import pytest

from k8slab.support.dice import Dice
from tools.fuzz_targets import SAMPLES, TARGETS, mutated_objects, survives

PIECES = [*"{}[]:,-&*!|>'\"%<=()e.0 \n\t#", "null", "1e999", "-1", "<<", "9" * 30, "\x00", "²", "😀", "Mi"]


@pytest.mark.parametrize("name", TARGETS)
def test_mangled_text(name):
    dice, accepted = Dice(name), 0
    for _ in range(400):
        text = dice.pick(SAMPLES[name])
        for _ in range(dice.below(3)):
            at = dice.below(len(text) + 1)
            text = text[:at] + dice.pick(PIECES) + text[at + dice.below(3) :]
        accepted += survives(TARGETS[name], text)
    assert 0 < accepted < 400


def test_odd_values_in_real_objects():
    dice = Dice("objects")
    assert 0 < sum(mutated_objects(dice.below) for _ in range(300)) < 300
