"""However a file is broken, no message repeats the value of a Secret or of an environment variable."""

import json
import shlex
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import k8slab
from k8slab.manifests.read import read
from k8slab.support.errors import collected

MARKER = "canary"
APPLIED = json.dumps({"spec": {"containers": [{"env": [{"name": "KEY", "value": MARKER}]}]}})
SECRET = f"""apiVersion: v1
kind: Secret
metadata:
  name: key
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {json.dumps({"stringData": {"password": MARKER}})}
data:
  token: {MARKER}
stringData:
  password: {MARKER}
  file: |
    {MARKER}
    {MARKER}=1
  flow: "{MARKER}"
"""
POD_SPEC = f"""spec:
  restartPolicy: Never
  containers:
  - name: app
    env:
    - name: KEY
      value: {MARKER}
    - {{name: OTHER, value: {MARKER}}}
    image: app:1
"""
POD = f"""apiVersion: v1
kind: Pod
metadata:
  name: web
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{APPLIED}'
{POD_SPEC}"""
JOB = "apiVersion: batch/v1\nkind: Job\nmetadata: {name: once}\nspec:\n  template:\n" + "".join(
    f"    {line}\n" for line in POD_SPEC.splitlines()
)
TEXTS = [SECRET, POD, JOB, *(json.dumps(yaml.safe_load(text), indent=1) for text in (SECRET, POD))]
RUNNING = read(k8slab.node("a"), POD, JOB)
# What a value may be in place of the marker, which stands for each @.
ODD_VALUES = [
    *(f"{sign}@" for sign in "*&!%`|>'\"[{?-#\t\\"),
    *("!!@ x", "!@!x y", '"\\@"', "{{ @ }}", "[@]", "{@}", "{@: 1, @: 2}", "<<: @", "@: @", "@ @", "@:@", "@2"),
    *("a,@", "a,@,@", "a, @: b", "a}@", "a\n@", "a\n@:@", "a\n@ @", "a\n  @", "a\n---\n@", "a\n%@", "@\x00", '@"@'),
]  # fmt: skip


@st.composite
def broken(draw):
    """One of the texts, with one or two slips at lines that hold the marker."""
    lines = draw(st.sampled_from(TEXTS)).split("\n")
    for _ in range(draw(st.integers(1, 2))):
        number = draw(st.sampled_from([number for number, line in enumerate(lines) if MARKER in line]))
        line = lines[number]
        odd_value = draw(st.sampled_from(ODD_VALUES)).replace("@", MARKER)
        indentation = draw(st.sampled_from(["", " ", "  ", "    ", "      ", "        ", "\t"]))
        slips = [
            line.replace(MARKER, odd_value, 1),
            line.replace(f'"{MARKER}"', odd_value, 1),
            line.replace(f" {MARKER}", f"\n{indentation}{odd_value}", 1),
            indentation + line.lstrip(),
            *(line.replace(": ", separator) for separator in (":", " ", "=")),
            line.replace(", value: ", "="),
            f"{line}\n{line}",
        ]
        lines[number] = draw(st.sampled_from(slips))
    return "\n".join(lines)


def messages_about(text, file):
    """All that is said when the text is loaded, and when it is sent to a cluster that has the sound objects."""
    upload = {file: text.encode()}
    running = k8slab.load(RUNNING)

    def loaded():
        cluster = k8slab.load(k8slab.node("a"), upload)
        return cluster.left_out(), cluster.worries(), cluster.events, cluster.kubectl("describe pods,jobs")

    doors = [
        loaded,
        lambda: [running.check(upload)],
        lambda: [running.kubectl("apply -f -", text)],
        lambda: [running.kubectl(f"patch pod web -p {shlex.quote(text)}")],
    ]
    with collected() as messages:
        for door in doors:
            try:
                messages += map(str, door())
            except k8slab.InputError as error:
                messages.append(f"{error} {error.problems}")
    return "\n".join(messages)


@settings(max_examples=80)
@given(broken(), st.sampled_from(["a.yaml", "a.json"]))
def test_no_message_repeats_a_secret(text, file):
    assert MARKER not in messages_about(text, file).lower()


@pytest.mark.parametrize("has_c_library", [True, False])
def test_no_syntax_error_repeats_a_secret(has_c_library, monkeypatch):
    if not has_c_library:
        monkeypatch.delattr(yaml, "CSafeLoader", raising=False)
    star = (Path(__file__).parent / "bad-files" / "secret-star.yaml").read_text()
    with collected() as messages:
        for value in ODD_VALUES:
            try:
                k8slab.load(star.replace("*CANARY", value.replace("@", MARKER)) + "  user: me\n", k8slab.node("a"))
            except k8slab.InputError as error:
                messages.append(str(error))
    assert len(messages) > len(ODD_VALUES) / 2
    assert [message for message in messages if MARKER in message] == []


@pytest.mark.parametrize(("text", "refusal"), [(POD, "may not change"), (JOB, "immutable")])
def test_a_refused_change_of_a_variable_shows_neither_value(text, refusal):
    messages = messages_about(text.replace(MARKER, f"{MARKER}2"), "a.yaml")
    assert (refusal in messages, MARKER in messages) == (True, False)


@pytest.mark.parametrize("flag", ["--env=@", "--env==@", """--overrides='{"spec": "@"'""", "--overrides=@"])
def test_a_refused_flag_is_not_repeated(flag):
    answer = k8slab.scenario("empty").kubectl(f"run web --image=a {flag.replace('@', MARKER)}")
    assert (answer.exit, MARKER in answer.output) == (1, False)


def test_the_report_of_a_folder_repeats_no_secret(run, tmp_path):
    texts = [SECRET, POD.replace(f"{MARKER}}}", f"a,{MARKER}}}"), SECRET.replace("password: ", "")]
    for number, text in enumerate(texts):
        (tmp_path / f"{number}.yaml").write_text(text)
    status, out, err = run("report", tmp_path, "--nodes", "1x4:8Gi", "--out", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert (status, "2.yaml" in page, MARKER in out + err + page) == (0, True, False)


@pytest.mark.parametrize("indentation", ["", "  ", "    ", "      "])
@pytest.mark.parametrize("line", [f"postgres://admin:{MARKER}@db:", f"{MARKER}2: x"])
def test_a_line_that_slips_out_of_a_long_value_is_not_repeated(indentation, line):
    text = POD.replace("    image: app:1\n", "").replace("- name: app\n", "- name: app\n    image: app:1\n")
    said = messages_about(f"{text}    - name: URL\n      value: |\n{indentation}{line}\n", "a.yaml")
    assert "a.yaml:" in said
    assert MARKER not in said


def test_a_manifest_that_is_given_for_a_files_name_is_not_repeated():
    said = k8slab.load(nodes=1).kubectl(["apply", "-f", SECRET])
    assert "-f takes the name of a file" in str(said)
    assert MARKER not in str(said)
