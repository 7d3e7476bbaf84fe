"""The `quantity` and `admit` suites."""

from __future__ import annotations

from dataclasses import replace

from k8slab.admission import stages
from k8slab.admission.policies import Policies, Refused
from k8slab.conformance.case import Case, Json
from k8slab.core.qos.classes import qos
from k8slab.manifests import build
from k8slab.manifests.write import manifest
from k8slab.objects.meta import Object
from k8slab.objects.pod import Pod
from k8slab.objects.quantity import Quantity
from k8slab.objects.release import Feature
from k8slab.support.errors import InputError

_BAD_REQUEST = 400  # the HTTP status for a manifest that cannot even be read


def quantity(case: Case) -> Json:
    """Whether the text is a quantity, and how it is written back: by itself, and as a container's request."""
    try:
        canonical = Quantity.parse(case.text)
    except InputError:
        return {"accepted": False}
    probe = build.pod("probe", requests={"memory": case.text})
    stored = stages.admit(probe, Policies(case.release)).pod
    in_container = None
    if stored is not None:  # a negative amount is a quantity, but no pod may request it
        in_container = str(stored.containers[0].requests["memory"])
    return {"accepted": True, "canonical": str(canonical), "inContainer": in_container}


def admit(case: Case) -> Json:
    """What the API server makes of the case's last object, which is a pod."""
    try:
        pod = _stored_pod(case)
    except InputError as error:
        code = error.code if isinstance(error, Refused) else _BAD_REQUEST
        fields = [problem.field for problem in error.problems]
        return {"admitted": False, "code": code, "fields": fields, "message": str(error)}
    spec = manifest(pod)["spec"] | {"annotations": dict(pod.annotations)}
    return {"admitted": True, "qosClass": qos(pod), "priority": pod.priority, "pod": spec}


def _stored_pod(case: Case) -> Pod:
    release = replace(case.release, features=case.release.features | {Feature.OVERHEAD})  # the recorder's feature gate
    *earlier, submitted = case.objects
    assert isinstance(submitted, Pod)

    # The earlier pods count against a quota as they were stored, and no quota could keep them out.
    without_quotas = replace(Policies.among(earlier, release), quotas=())
    existing: list[Object] = []
    for other in earlier:
        if isinstance(other, Pod):
            existing.append(stages.admit(other, without_quotas).stored())
        else:
            existing.append(other)
    return stages.admit(submitted, Policies.among(existing, release)).stored()
