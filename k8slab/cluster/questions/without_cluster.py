"""Questions that need no cluster."""

from __future__ import annotations

from k8slab.admission.policies import Policies
from k8slab.admission.stages import defaulted
from k8slab.cluster.questions import formulas
from k8slab.core.namespaces import survival
from k8slab.core.namespaces.sandbox import Sandbox
from k8slab.core.qos.classes import QosClass, classify
from k8slab.core.qos.requests import Requests, effective_requests
from k8slab.core.scheduler.profile import Profile, configured, default_profile
from k8slab.manifests.read import Input, one_pod, read
from k8slab.objects.pod import Pod
from k8slab.objects.release import DEFAULT_RELEASE, as_release
from k8slab.objects.scheduler_config import ProfileConfig
from k8slab.support.errors import InputError


def _pod(pod: Input, release: str) -> Pod:
    return defaulted(one_pod(pod, as_release(release)), Policies(as_release(release)))


def qos_class(pod: Input, release: str = DEFAULT_RELEASE) -> QosClass:
    """A pod's QoS class, and why."""
    return classify(_pod(pod, release))


def requests(pod: Input, release: str = DEFAULT_RELEASE) -> Requests:
    """What a whole pod holds on its node, with init containers, sidecars and overhead counted."""
    return effective_requests(_pod(pod, release))


def sandbox(pod: Input, release: str = DEFAULT_RELEASE) -> Sandbox:
    """A pod's Linux namespaces, and what each container sees through them."""
    return Sandbox(_pod(pod, release))


def kill(pod: Input, name: str, release: str = DEFAULT_RELEASE) -> survival.Aftermath:
    """What is left of a pod when one container, or `pause`, is killed."""
    return survival.kill(_pod(pod, release), name)


def profile(config: Input | None = None, release: str = DEFAULT_RELEASE) -> Profile:
    """A release's default scheduler, or the first profile of a KubeSchedulerConfiguration."""
    if config is None:
        return default_profile(as_release(release))
    found = [each for each in read(config, release=as_release(release)) if isinstance(each, ProfileConfig)]
    if not found:
        raise InputError("expected a KubeSchedulerConfiguration, and found none")
    return configured(found[0], as_release(release))


def formula(name: str) -> formulas.Curve | formulas.Surface:
    """The shape of a score plugin, or of `oom_score_adj`, `cpu.weight`, `back-off` or `percentageOfNodesToScore`."""
    return formulas.formula(name)
