import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from k8slab import InputError, Quantity
from k8slab.objects.cpuset import parse_cpus, spell_cpus
from k8slab.objects.duration import clock, seconds
from k8slab.objects.quantity import about


@pytest.mark.parametrize(
    ("text", "value", "milli"),
    [("400m", 1, 400), ("400M", 4 * 10**8, 4 * 10**11), ("1.5Ki", 1536, 1536000), (0.1, 1, 100), ("1e3", 1000, 10**6)],
)
def test_quantities_are_exact(text, value, milli):
    assert (Quantity.parse(text).value, Quantity.parse(text).milli) == (value, milli)


@settings(max_examples=300)
@given(
    digits=st.integers(0, 10**5 - 1),
    divisor=st.sampled_from([1, 10, 1000]),
    suffix=st.sampled_from(["", "m", "k", "Mi", "Gi"]),
)
def test_a_quantity_survives_its_own_spelling(digits, divisor, suffix):
    quantity = Quantity.parse(f"{digits / divisor}{suffix}")
    assert Quantity.parse(str(quantity)) == quantity


def test_a_quantity_shows_itself_in_one_line():
    assert repr(Quantity.parse("1.5Gi")) == "Quantity(1536Mi)"


@pytest.mark.parametrize("text", ["", "Mi", "1gb", "1 Gi", "9Ei", "1e999", "0x10", "\u0661"])
def test_other_text_is_no_quantity(text):
    with pytest.raises(InputError):
        Quantity.parse(text)


def test_amounts_are_rounded_for_people():
    assert [about("memory", n) for n in (0, 1, 2**20, 10 * 2**30 + 160, 14348 * 2**20)] == [
        "0",
        "1",
        "1Mi",
        "10Gi",
        "14348Mi",
    ]


def test_durations():
    assert (seconds("1h2m3.5s"), clock(3723.5), clock(0)) == (3723.5, "1h2m3.5s", "0s")


def test_cpu_lists():
    assert spell_cpus(parse_cpus("3,0,2,7-9")) == "0,2-3,7-9"
