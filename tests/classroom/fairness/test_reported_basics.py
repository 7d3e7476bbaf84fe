"""Answers to the exercises of chapters 0 to 4 that were once judged wrongly, or easily could be."""

import re

import pytest
import yaml

from k8slab.classroom.authoring import deployment, node, running, sized, text
from k8slab.classroom.exercises.filtering import spread_over
from k8slab.classroom.exercises.scoring import preferring, wish
from k8slab.classroom.marking import mark
from k8slab.classroom.verdict import RIGHT, UNREADABLE, WRONG
from k8slab.objects.node import ZONE
from tests.classroom.course import defined
from tests.classroom.fairness.problems import problem_of, problems_of
from tests.classroom.fairness.test_predictions import best_guess

pytestmark = pytest.mark.usefixtures("said")


def state_after(id, edit, base="start"):
    """Of an answer that is the given manifest, or the solution, with an edit to the spec of its first object."""
    problem = problem_of(id, 0)
    documents = list(yaml.safe_load_all(getattr(problem, base)))
    edit(documents[0]["spec"])
    return mark(problem, text(*documents)).state


def giving(app, log, pod=None):
    """Limits alone, which are then the requests too."""

    def edit(spec):
        for owner, limits in zip([*spec["containers"], spec], [app, log, pod], strict=True):
            owner.pop("resources", None)
            if limits:
                owner["resources"] = {"limits": dict(zip(("cpu", "memory"), limits.split(), strict=True))}

    return edit


# At seed 0, `app` requests 300m and 1024Mi, and `log` 150m and 64Mi.
@pytest.mark.parametrize(
    ("app", "log", "pod", "state"),
    [
        ("300m 1Gi", "150m 64Mi", None, RIGHT),
        (None, None, "450m 1088Mi", RIGHT),
        ("300m 1Gi", "150m 64Mi", "0.45 1088Mi", RIGHT),
        ("300m 1Gi", None, "450m 1088Mi", WRONG),  # the pod's requests are filled in from `app`, and fall short
        (None, None, "1 2Gi", WRONG),
        (None, None, "400m 1088Mi", WRONG),
        (None, None, "450m 1Gi", WRONG),
        ("150m 1Gi", "300m 64Mi", None, WRONG),
        ("300m 64Mi", "150m 1Gi", None, WRONG),
        ("300m 1Gi", "150m 32Mi", None, WRONG),
        ("300m 1024M", "150m 64M", None, WRONG),
    ],
)
def test_guaranteed_takes_pod_level_resources_and_refuses_a_starved_container(app, log, pod, state):
    assert state_after("03-guaranteed", giving(app, log, pod)) == state


def test_limits_two_spaces_too_far_left_is_a_slip():
    problem = problem_of("03-guaranteed", 0)
    verdict = mark(problem, problem.solution.replace("      limits:", "    limits:", 1))
    assert verdict.state == UNREADABLE
    assert "check the indentation" in verdict.reply


def test_the_pod_level_budget_leaves_the_containers_alone():
    assert state_after("03-pod-level", lambda spec: spec["initContainers"][0].pop("resources"), "solution") == WRONG


@pytest.mark.parametrize(
    ("id", "source"),
    [
        ("01-write-selector", "def matches(s, labels): return all(v in labels.values() for v in s.values())"),
        ("01-write-selector", "def matches(s, labels): return all(labels.get(k, v) == v for k, v in s.items())"),
        (
            "03-write-class",
            "def qos(containers):\n"
            "    requests, limits = containers[0]['requests'], containers[0]['limits']\n"
            "    if not requests:\n"
            "        return 'BestEffort'\n"
            "    return 'Guaranteed' if len(limits) == 2 and requests == limits else 'Burstable'",
        ),
        ("04-write-sample", "def enough(n): return min(n, max(100, round(n * max(5, 50 - n // 125) / 100)))"),
    ],
)
def test_a_wrong_function_fails_on_every_seed(id, source):
    for problem in problems_of(id, 20):
        assert mark(problem, defined(source, problem.function)).state == WRONG


@pytest.mark.parametrize("id", ["02-shared", "03-class"])
def test_the_commonest_answer_is_seldom_right(id):
    _, share = best_guess(problems_of(id, 100))
    assert share < 0.3


def test_forgetting_the_sidecar_is_wrong_at_seed_0():
    problem = problem_of("03-effective", 0)
    spec = yaml.safe_load(problem.question.split("```")[1].removeprefix("yaml"))["spec"]
    containers = [*spec["initContainers"], *spec["containers"]]
    cpu = {each["name"]: int(each["resources"]["requests"]["cpu"].removesuffix("m")) for each in containers}
    verdict = mark(problem, f"{max(cpu['setup'], cpu['app'] + cpu['helper'])}m")
    assert (verdict.state, verdict.mistake) == (WRONG, "forgetting the sidecar")


def test_the_message_always_has_a_taint():
    assert all("untolerated taint" in problem.working for problem in problems_of("04-message", 100))


def test_answers_are_read_as_people_type_them():
    kubelet = next(problem for problem in problems_of("01-who", 100) if problem.answer == "kubelet")
    assert mark(kubelet, "the kubelet")
    zones = problem_of("04-skew", 0)
    assert mark(zones, "\N{FULLWIDTH COMMA}".join(f"zone {zone}" for zone in zones.answer))
    nodes = problem_of("04-feasible", 0)
    assert mark(nodes, " and ".join(name.replace("-", " ") for name in nodes.answer))
    classes = problem_of("03-class", 0)
    assert mark(classes, ", ".join(classes.answer).replace("BestEffort", "best effort").lower())


@pytest.mark.parametrize(("listens", "state"), [("9000", RIGHT), ("8060, 9000", WRONG)])
def test_a_program_must_give_up_the_port_that_is_taken(listens, state):
    problem = problem_of("02-ports", 0)
    assert mark(problem, problem.start.replace("listen.queue: '8060'", f"listen.queue: '{listens}'")).state == state


def test_a_writer_cannot_use_a_read_only_mount():
    def edit(spec):
        spec["containers"][0]["volumeMounts"][0]["readOnly"] = True

    assert state_after("02-volume", edit, "solution") == WRONG


def test_a_service_is_not_fixed_by_counting_a_stranger_in_place_of_a_replica():
    problem = problem_of("01-service", 0)
    deployment, service = yaml.safe_load_all(problem.start)
    deployment["spec"]["replicas"] -= 1
    service["spec"]["selector"] = {"env": "prod"}
    assert mark(problem, text(deployment, service)).state == WRONG


def test_a_blanket_toleration_lands_on_the_node_under_repair():
    problem = problem_of("04-place", 0)
    manifest = yaml.safe_load(problem.solution)
    manifest["spec"]["template"]["spec"]["tolerations"] = [{"operator": "Exists", "effect": "NoSchedule"}]
    assert "stays off the node under repair" in mark(problem, text(manifest)).reply


def test_a_wish_for_a_gpu_node_is_not_a_need():
    problem = problem_of("04-place", 0)
    manifest = yaml.safe_load(problem.solution)
    spec = manifest["spec"]["template"]["spec"]
    spec["affinity"] = preferring(wish("pool", spec.pop("nodeSelector")["pool"], 100))
    assert "the rest wait" in mark(problem, text(manifest)).reply


def test_a_volume_is_a_folder_and_not_the_file():
    problem = problem_of("02-volume", 0)
    on_the_files = re.sub(r"(mountPath: [\w/]+)", r"\1/app.log", problem.solution)
    assert "A volume is a folder" in mark(problem, on_the_files).reply


def test_a_spread_constraint_must_count_the_replicas():
    def edit(spec):
        spec["template"]["spec"]["topologySpreadConstraints"][0].pop("labelSelector")

    assert state_after("04-spread", edit, "solution") == WRONG


@pytest.mark.parametrize(
    ("change", "count"),
    [({}, 5), ({"maxSkew": 2}, 7), ({"maxSkew": 3}, 9), ({"whenUnsatisfiable": "ScheduleAnyway"}, 9)],
)
def test_the_numbers_in_the_written_question_on_spreading(change, count):
    nodes = [node(zone, 1000 if zone == "c" else 16_000, labels={ZONE: zone}) for zone in "abc"]
    web = sized("web", 1000, topologySpreadConstraints=[spread_over(ZONE, "web") | change])
    cluster = running(*nodes, deployment(3, web))
    cluster.scale("web", 9)
    assert len([pod for pod in cluster.pods if pod.ready]) == count
