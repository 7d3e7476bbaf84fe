"""How every controller asks for a pod."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from k8slab.admission.policies import Refused
from k8slab.admission.quota import resource_quota
from k8slab.admission.stages import admit
from k8slab.cluster.api import Api
from k8slab.objects.meta import Owner, changed
from k8slab.objects.pod import Pod
from k8slab.objects.workload import Workload


def component(workload: Workload) -> str:
    return f"{workload.kind.lower()}-controller"


def generated_name(api: Api, workload: Workload) -> str:
    while f"{workload.namespace}/{(name := f'{workload.name}-'[:58] + api.dice.suffix())}" in api.pods:
        pass
    return name


def make_pods(api: Api, workload: Workload, variants: Iterable[dict[str, Any]], template: Pod | None = None) -> None:
    """Each variant holds the fields that differ from the template. The first refusal ends the batch."""
    policies, admitted = api.policies(), None
    pod = template = replace(template or workload.template, owner=Owner(workload.kind, workload.name, workload.uid))
    refusal = f"{workload.kind}/{workload.key}"
    try:
        for variant in variants:
            pod = changed(template, **{"name": generated_name(api, workload), **variant})
            if admitted is None:
                admitted = admit(pod, policies).stored()
            # Only a quota can answer differently for the next copy.
            pod = resource_quota(changed(admitted, **{"name": pod.name, **variant}), policies)
            api.say(component(workload), "SuccessfulCreate", workload, f"Created pod: {pod.name}")
            api.create_pod(pod)
        api.refused.pop(refusal, None)
    except Refused as error:
        message = error.message
        if refusal not in api.refused:
            api.say(component(workload), "FailedCreate", workload, message)
            workload.source.warn("", f"{workload.kind} {workload.title} cannot make all of its pods", message)
        api.refused[refusal] = pod, message


def remove_pod(api: Api, workload: Workload, pod: Pod) -> None:
    api.say(component(workload), "SuccessfulDelete", workload, f"Deleted pod: {pod.name}")
    api.delete_pod(pod)
