from dataclasses import replace

import pytest

import k8slab
from k8slab.cli.main import main
from k8slab.objects.release import DEFAULT, DEFAULT_RELEASE, RELEASES
from k8slab.support import files

ONE_NODE = files.SCENARIOS / "one-node.yaml"


def adjustment_of_db(run, *flags):
    status, out, err = run("cgroups", ONE_NODE, "--show", "oom", "-o", "csv", *flags)
    assert status == 0, err
    (row,) = [line for line in out.splitlines() if line.startswith("db/postgres,")]
    return int(row.split(",")[3])


def test_a_third_release_can_be_chosen(run, monkeypatch):
    monkeypatch.setitem(RELEASES, "1.99", replace(DEFAULT, version="1.99", guaranteed_oom_adj=-900))
    assert adjustment_of_db(run, "--release", "1.99") == -900


def test_with_no_flag_the_release_is_the_default(run, monkeypatch):
    monkeypatch.setitem(RELEASES, DEFAULT_RELEASE, replace(DEFAULT, guaranteed_oom_adj=-901))
    assert adjustment_of_db(run) == -901


def test_an_unknown_release_is_answered_with_the_known_ones(capsys):
    with pytest.raises(SystemExit) as stopped:
        main(["qos", str(ONE_NODE), "--release", "0.1"])
    assert stopped.value.code == 2
    complaint = capsys.readouterr().err.partition("invalid choice")[2]
    assert [version for version in RELEASES if version not in complaint] == []


def test_the_version_is_printed(capsys):
    with pytest.raises(SystemExit) as stopped:
        main(["--version"])
    assert stopped.value.code == 0
    assert capsys.readouterr().out == f"{k8slab.__version__}\n"


def test_files_may_stand_on_both_sides_of_a_flag(run):
    shop = files.SCENARIOS / "shop.yaml"
    healing = files.SCENARIOS / "healing.yaml"
    assert run("qos", shop, "-o", "csv", healing) == run("qos", shop, healing, "-o", "csv")
