"""Any input gives a result or our own error. tools/fuzz.py drives the same targets for longer."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tools.fuzz_targets import SAMPLES, TARGETS, mutated_objects, survives

PIECES = [*"{}[]:,-&*!|>'\"%<=()e.0 \n\t#", "null", "1e999", "-1", "<<", "9" * 30, "\x00", "²", "😀", "Mi"]


@st.composite
def mangled(draw, samples):
    """One of the samples, with up to two pieces put in or written over it."""
    text = draw(st.sampled_from(samples))
    for _ in range(draw(st.integers(0, 2))):
        start = draw(st.integers(0, len(text)))
        end = start + draw(st.integers(0, 2))
        text = text[:start] + draw(st.sampled_from(PIECES)) + text[end:]
    return text


@pytest.mark.parametrize("name", TARGETS)
def test_mangled_text(name):
    accepted = set()

    @settings(max_examples=400)
    @given(mangled(SAMPLES[name]))
    def feed(text):
        accepted.add(survives(TARGETS[name], text))

    feed()
    assert accepted == {True, False}


def test_odd_values_in_real_objects():
    accepted = set()

    @settings(max_examples=300)
    @given(st.data())
    def feed(data):
        accepted.add(mutated_objects(lambda count: data.draw(st.integers(0, count - 1))))

    feed()
    assert accepted == {True, False}
