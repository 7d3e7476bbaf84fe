"""Where the model agrees with a recording in less than every letter. docs/fidelity.md states these numbers."""

import re

import pytest

import k8slab
from k8slab.conformance.verification import check
from k8slab.support import files


def checked_cases(suite):
    paths = sorted(files.RECORDINGS.glob(f"{suite}*"))
    assert paths
    return k8slab.verify(*paths).cases


@pytest.fixture(scope="module")
def accepted():
    return [checked for checked in checked_cases("quantity") if checked.real["accepted"]]


@pytest.fixture(scope="module")
def admitted():
    return [checked for checked in checked_cases("admit") if checked.real["admitted"]]


def has_exponent(text):
    return re.search(r"[eE][-+]?[0-9]", text) is not None


def quantities(pod):
    """The spelling of every quantity in a stored pod, by its place."""
    holders = {"": {**pod.get("resources", {}), "overhead": pod.get("overhead", {})}}
    for container in [*pod.get("initContainers", []), *pod["containers"]]:
        holders[container["name"]] = container.get("resources", {})
    spellings = {}
    for holder, sides in holders.items():
        for side, texts in sides.items():
            spellings |= {(holder, side, resource): text for resource, text in texts.items()}
    return spellings


@pytest.mark.parametrize("field", ["canonical", "inContainer"])
def test_23_of_105_quantities_differ_in_spelling(accepted, field):
    respelt = [checked for checked in accepted if checked.real[field] != checked.model[field]]
    assert (len(respelt), len(accepted)) == (23, 105)

    # Kubernetes keeps an exponent, where the model writes a unit.
    with_exponent = [checked for checked in respelt if has_exponent(checked.real[field])]
    assert len(with_exponent) == 13

    # It hands the rest back as they were typed, where the model tidies them.
    others = [checked for checked in respelt if checked not in with_exponent]
    assert [checked.real[field] for checked in others] == [checked.case["text"] for checked in others]
    assert {checked.real[field]: checked.model[field] for checked in others} == {
        "+1": "1",
        "+1Gi": "1Gi",
        "+4096T": "4096T",
        "01": "1",
        "1.": "1",
        "7.G": "7G",
        "9.G": "9G",
        "799.m": "799m",
        "1.500": "1500m",
        "3.001": "3001m",
    }


def test_4_of_892_quantities_in_admitted_pods_differ_in_spelling(admitted):
    pairs = []
    for checked in admitted:
        model = quantities(checked.model["pod"])
        pairs += [(text, model[place]) for place, text in quantities(checked.real["pod"]).items()]
    assert len(pairs) == 892
    respelt = sorted((real, model) for real, model in pairs if real != model)
    assert respelt == [("100e-3", "100m"), ("200e6", "200M"), ("256e6", "256M"), ("700e-3", "700m")]


@pytest.mark.parametrize("field", ["canonical", "inContainer"])
def test_another_spelling_agrees_and_another_amount_does_not(field):
    def differences(recorded):
        expect = {"accepted": True, "canonical": "1k", "inContainer": "1k", field: recorded}
        return check("mine", {"suite": "quantity", "version": "1.34", "text": "1000", "expect": expect}).differences

    assert not differences("1e3")
    assert differences("1000000000001n")


def test_the_only_annotation_that_the_model_lacks_is_the_limit_rangers(admitted):
    lacking = []
    for checked in admitted:
        real = checked.real["pod"].get("annotations", {})
        model = checked.model["pod"]["annotations"]
        lacking += [key for key in real if real[key] != model.get(key)]
    assert lacking == ["kubernetes.io/limit-ranger"] * 35
