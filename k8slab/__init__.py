"""How Kubernetes places, confines and kills pods. `__all__` is the public surface; all else is private."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from k8slab.classroom.answers.checker import assigned
    from k8slab.classroom.learner import exercise, progress
    from k8slab.classroom.problem import Explain, Mistake, Predict
    from k8slab.classroom.registry import new_exercise
    from k8slab.cluster.cluster import Cluster
    from k8slab.cluster.loading import load, scenario
    from k8slab.cluster.questions.without_cluster import formula, kill, profile, qos_class, requests, sandbox
    from k8slab.conformance.verification import verify
    from k8slab.core.cgroups.throttling import throttling
    from k8slab.core.namespaces.joining import start_order
    from k8slab.manifests.build import node, pod
    from k8slab.objects.quantity import Quantity
    from k8slab.support.errors import InputError
    from k8slab.views.source import source
    from k8slab.views.verbs import graph, plot, table
    from k8slab.widgets.explorer import explore

__all__ = [
    "Cluster", "Explain", "InputError", "Mistake", "Predict", "Quantity", "assigned", "exercise", "explore",
    "formula", "graph", "kill", "load", "new_exercise", "node", "plot", "pod", "profile", "progress", "qos_class",
    "requests", "sandbox", "scenario", "source", "start_order", "table", "throttling", "verify",
]  # fmt: skip

# A name is imported at its first use, so that a command never waits for pandas or matplotlib.
_HOMES = {
    "cluster.questions.without_cluster": "formula kill profile qos_class requests sandbox",
    "classroom.answers.checker": "assigned",
    "classroom.learner": "exercise progress",
    "classroom.problem": "Explain Mistake Predict",
    "classroom.registry": "new_exercise",
    "cluster.cluster": "Cluster",
    "cluster.loading": "load scenario",
    "conformance.verification": "verify",
    "core.cgroups.throttling": "throttling",
    "manifests.build": "node pod",
    "core.namespaces.joining": "start_order",
    "support.errors": "InputError",
    "objects.quantity": "Quantity",
    "views.source": "source",
    "views.verbs": "graph plot table",
    "widgets.explorer": "explore",
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(f"k8slab.{module}"), name)
    raise AttributeError(f"module 'k8slab' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
