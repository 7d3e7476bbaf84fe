"""The model's own code, to read in a chapter."""

from __future__ import annotations

import inspect
import textwrap
from dataclasses import dataclass
from importlib import import_module

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from k8slab.support.errors import look_up
from k8slab.support.results import Result

# A rule's name, and its module. The names stay; the modules may move.
RULES = {
    name: module
    for module, names in {
        "core.qos.classes": "qos",
        "core.qos.requests": "moments peak",
        "core.namespaces.restarts": "back_off",
        "core.cgroups.oom": "oom_score_adj",
        "core.cgroups.allocatable": "pods_share",
        "core.eviction.thresholds": "hard_thresholds",
        "admission.defaults": "container_defaults",
        "admission.limit_range": "with_defaults",
        "admission.priority": "class_of",
        "admission.stages": "admit",
        "core.namespaces.sandbox": "holder",
        "core.scheduler.filtering": "run_filters",
        "core.scheduler.cycle": "nodes_to_find score_nodes",
        "core.scheduler.plugin": "share_of_best",
        "core.scheduler.candidates": "reprieve",
        "core.scheduler.preemption": "pick_node",
        "core.scheduler.plugins.node_resources_fit": "node_resources_fit least_allocated most_allocated",
        "core.scheduler.plugins.balanced_allocation": "balanced_allocation balanced_priority",
        "core.scheduler.plugins.taint_toleration": "repelled",
        "core.scheduler.plugins.node_affinity": "chooses",
        "core.scheduler.plugins.image_locality": "locality",
        "core.scheduler.plugins.inter_pod_affinity": "stretch",
        "core.scheduler.plugins.pod_topology_spread": "least_crowded",
        "core.cgroups.formulas": "shares weight quota",
        "core.cgroups.settings": "for_pod",
        "core.cgroups.cpu_sharing": "divide",
        "core.cgroups.throttling": "periods",
        "core.cgroups.cpu_manager": "exclusive_count take",
        "core.eviction.ranking": "eviction_order",
        "core.eviction.manager": "observe act",
        "core.eviction.kubelet_admission": "bears_pressure",
        "core.eviction.critical": "make_room",
        "cluster.kubelets.oom_killer": "starved",
        "cluster.controllers.replica_set": "reconcile",
        "cluster.controllers.deployment": "margins roll",
        "cluster.controllers.nodes": "condition_taints",
    }.items()
    for name in names.split()
}


@dataclass(frozen=True)
class SourceCode(Result):
    text: str

    def __str__(self) -> str:
        return self.text

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """On a light ground of its own, in type small enough that no line wraps on a laptop."""
        code = highlight(self.text, PythonLexer(), HtmlFormatter(noclasses=True, nowrap=True))
        style = (
            "background:#f7f7f7;color:#222;font-size:11.5px;line-height:1.4;padding:.6em;margin:0;white-space:pre-wrap"
        )
        return {"text/plain": self.text, "text/html": f'<pre style="{style}">{code}</pre>'}


def source(*rules: str) -> SourceCode:
    """The code of one or more rules, by name: `source("least_allocated")`."""
    parts = []
    for rule in rules:
        module = look_up("rule", rule, RULES)
        code = textwrap.dedent(inspect.getsource(getattr(import_module(f"k8slab.{module}"), rule)))
        parts.append(f"# k8slab/{module.replace('.', '/')}.py\n{code.rstrip()}")
    return SourceCode("\n\n\n".join(parts))
