"""The `quantity` and `admit` suites."""

from __future__ import annotations

from dataclasses import replace

from k8slab.admission import stages
from k8slab.admission.policies import Policies, Refused
from k8slab.conformance.case import Case, Json
from k8slab.core.qos.classes import qos
from k8slab.manifests import build
from k8slab.manifests.write import manifest
from k8slab.objects.pod import Pod
from k8slab.objects.quantity import Quantity
from k8slab.objects.release import Feature
from k8slab.support.errors import InputError


def quantity(case: Case) -> Json:
    try:
        canonical = Quantity.parse(case.text)
    except InputError:
        return {"accepted": False}
    stored = stages.admit(build.pod("probe", requests={"memory": case.text}), Policies(case.release)).pod
    kept = stored and str(stored.containers[0].requests["memory"])
    return {"accepted": True, "canonical": str(canonical), "inContainer": kept}


def admit(case: Case) -> Json:
    release = replace(case.release, features=case.release.features | {Feature.OVERHEAD})  # the recorder's feature gate
    try:
        *existing, submitted = case.objects
        assert isinstance(submitted, Pod)
        policies = Policies.among(existing, release)
        before = [stages.admit(o, replace(policies, quotas=())).stored() if isinstance(o, Pod) else o for o in existing]
        pod = stages.admit(submitted, Policies.among(before, release)).stored()
    except InputError as error:
        code = error.code if isinstance(error, Refused) else 400
        return {"admitted": False, "code": code, "fields": [p.field for p in error.problems], "message": str(error)}
    spec = manifest(pod)["spec"] | {"annotations": dict(pod.annotations)}
    return {"admitted": True, "qosClass": qos(pod), "priority": pod.priority, "pod": spec}
