import copy
import gzip
import json

import pytest

import k8slab
from k8slab.conformance.verification import check
from k8slab.support import files

RECORDINGS = sorted(files.RECORDINGS.glob("*.jsonl.gz"))


def cases(path):
    return [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]


@pytest.mark.parametrize("path", RECORDINGS, ids=lambda path: path.name)
def test_the_model_agrees_with_every_recording(path):
    verification = k8slab.verify(path)
    assert len(verification.cases) == len(cases(path)) > 0
    assert [str(case) for case in verification.differing] == []


def spoil(value):
    if isinstance(value, dict):
        return {key: spoil(item) for key, item in value.items()}
    if isinstance(value, list):
        of_records = value and isinstance(value[0], dict)
        return [spoil(item) for item in value] if of_records else [*value, "extra"]
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return value + 20
    return "7"


@pytest.mark.parametrize("path", RECORDINGS, ids=lambda path: path.name)
def test_a_wrong_recording_is_a_difference(path):
    case = copy.deepcopy(cases(path)[0])
    case["expect"] = spoil(case["expect"])
    assert check("spoilt", case).differences


def test_a_suite_that_is_not_modelled_never_passes(run, tmp_path):
    path = tmp_path / "new.jsonl"
    path.write_text(json.dumps({"suite": "swap", "version": "1.34", "expect": {"a": 1}}))
    status, out, _ = run("verify", path, "-o", "json")
    assert (status, json.loads(out)["suites"]) == (1, {"new": {"agree": 0, "total": 1}})


def test_a_broken_file_is_bad_input(run, tmp_path):
    path = tmp_path / "cut.jsonl"
    path.write_text('{"suite": "quantity", "vers')
    status, _, err = run("verify", path)
    assert status == 2
    assert "cut.jsonl:1" in err
