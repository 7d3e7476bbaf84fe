"""`qos` and `schedule`."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import replace
from typing import Any

from k8slab.admission.defaults import defaults
from k8slab.admission.policies import Policies
from k8slab.admission.stages import admit
from k8slab.cli.common import answer, objects_of, plain
from k8slab.core.qos.classes import classify
from k8slab.core.qos.requests import effective_requests
from k8slab.objects.meta import Object
from k8slab.objects.pod import Pod
from k8slab.objects.quantity import about
from k8slab.objects.release import as_release
from k8slab.objects.workload import Workload
from k8slab.support.errors import InputError


def _as_stored(found: Pod | Workload, policies: Policies) -> Pod:
    pod = found.template if isinstance(found, Workload) else found
    if found.dumped:
        return defaults(pod, policies)
    if pod.runtime_class not in policies.runtime_classes:
        if pod.runtime_class and not pod.overhead:
            cause = f"the RuntimeClass {pod.runtime_class!r} is not in the input, so its overhead is left out"
            pod.source.warn("spec.runtimeClassName", cause)
        policies = replace(policies, off=policies.off | {"RuntimeClass"})
    return admit(pod, policies).stored()


def qos(options: Namespace) -> None:
    objects = objects_of(options)
    policies = Policies.among(
        objects, as_release(options.release), ("PriorityClass", "LimitRange bounds", "ResourceQuota")
    )
    pods: list[dict[str, Any]] = []
    mistakes: list[InputError] = []
    for found in (each for each in objects if isinstance(each, Pod | Workload)):
        try:
            result = classify(_as_stored(found, policies))
        except InputError as error:
            mistakes.append(error)
            continue
        requests = {"cpu": 0, "memory": 0, **effective_requests(result.pod).total}
        names = {"kind": found.kind, "namespace": found.namespace, "name": found.name}
        pods.append({**names, "qosClass": result.name, "requests": requests, "reason": result.reason})
    if mistakes:
        raise InputError(*(problem for error in mistakes[:10] for problem in error.problems))
    exact = options.output == "csv"
    rows = [
        {"KIND": pod["kind"], "NAMESPACE": pod["namespace"], "NAME": pod["name"], "CLASS": pod["qosClass"]}
        | {r.upper(): pod["requests"][r] if exact else about(r, pod["requests"][r]) for r in ("cpu", "memory")}
        | {"REASON": pod["reason"]}
        for pod in pods
    ]
    answer(options, {"pods": pods}, rows)


def schedule(options: Namespace) -> None:
    from k8slab.cluster.batch import place_all

    objects: list[Object] = objects_of(options)
    cluster, outcomes = place_all(objects, options.release, options.nodes, options.seed, options.explain)
    pods = [
        {"namespace": each.pod.namespace, "name": each.pod.name, "node": each.node}
        | ({"message": each.message} if each.message else {})
        | {"victims": [victim.key for victim in each.victims]}
        for each in outcomes
    ]
    if options.explain:
        from k8slab.views.rows import rows as rows_of

        decision = cluster.explain(options.explain)
        table = rows_of(decision)
        answer(
            options,
            {"pods": pods, "explain": {"pod": decision.pod.key, "nodes": table}},
            table,
            f"{decision}\n\n{plain(table)}",
        )
        return
    rows = [
        {
            "NAMESPACE": each.pod.namespace,
            "NAME": each.pod.name,
            "NODE": each.node or "<none>",
            "VICTIMS": ",".join(victim.key for victim in each.victims),
            "MESSAGE": each.message,
        }
        for each in outcomes
    ]
    if options.output == "table":
        empty = {key for key in ("VICTIMS", "MESSAGE") if not any(row[key] for row in rows)}
        rows = [{key: cell for key, cell in row.items() if key not in empty} for row in rows]
    answer(options, {"pods": pods}, rows, None if rows else "No pod is waiting for a node.")
