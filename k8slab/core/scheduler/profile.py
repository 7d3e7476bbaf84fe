"""Which plugins run, and with what weights."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

from k8slab.core.scheduler.custom import NodeInfo, own_filter, own_score
from k8slab.core.scheduler.plugin import Filter, Score
from k8slab.core.scheduler.registry import FILTERS, SCORES
from k8slab.objects.pod import Pod
from k8slab.objects.release import Feature, Release
from k8slab.objects.scheduler_config import PluginSet, ProfileConfig
from k8slab.support.errors import Fault, InputError, look_up
from k8slab.support.results import Result, listed

Rule = Callable[[Pod, NodeInfo], object]
P = TypeVar("P", Filter, Score)
PREEMPTION = "DefaultPreemption"
# Upstream plugins that have no part in the answers here.
_PLUMBING = ("PrioritySort", "SchedulingGates", "DefaultBinder", "DynamicResources", PREEMPTION)


@dataclass(frozen=True)
class Profile(Result):
    """A scheduler's plugins. Each method gives a changed copy."""

    release: Release
    filters: tuple[Filter, ...]
    scores: tuple[Score, ...]
    name: str = "default-scheduler"
    percentage: int = 0  # percentageOfNodesToScore; 0 adapts to the size of the cluster
    preempts: bool = True

    @property
    def weights(self) -> dict[str, int]:
        return {score.name: score.weight for score in self.scores}

    def with_filter(self, rule: Rule | str) -> Profile:
        """Add your own `rule(pod, node)`, or a built-in filter by name."""
        new = look_up("filter", rule, FILTERS) if isinstance(rule, str) else own_filter(_name(rule), rule)
        return replace(self, filters=_with(self.filters, new))

    def with_score(self, rule: Rule | str, weight: int = 1) -> Profile:
        """Add your own `rule(pod, node)`, or a built-in score by name."""
        known = {name: SCORES[name] for name in (*self.release.scores, *self.release.optional_scores)}
        known |= {score.name: score for score in self.scores}
        new = look_up("score", rule, known) if isinstance(rule, str) else own_score(_name(rule), rule)
        return replace(self, scores=_with(self.scores, new)).with_weights(**{new.name: weight})

    def with_weights(self, **weights: int) -> Profile:
        """A weight of 0 silences a score."""
        for name, weight in weights.items():
            look_up("score in this profile", name, self.weights)
            if not isinstance(weight, int) or not 0 <= weight < 2**31:
                raise InputError(Fault(f"{name} cannot have the weight {weight!r}", "Give a whole number from 0."))
        return replace(self, scores=tuple(replace(s, weight=weights.get(s.name, s.weight)) for s in self.scores))

    def without(self, *names: str) -> Profile:
        """Switch plugins off, both as filters and as scores."""
        for name in names:
            look_up("plugin in this profile", name, dict.fromkeys([*(f.name for f in self.filters), *self.weights]))
        filters = tuple(f for f in self.filters if _family(f.name) not in names)
        return replace(self, filters=filters, scores=tuple(s for s in self.scores if s.name not in names))

    def __str__(self) -> str:
        filters = listed(dict.fromkeys(_family(f.name) for f in self.filters))
        scores = listed(f"{name} ×{weight}" for name, weight in self.weights.items())
        return f"{self.name}, Kubernetes {self.release.version}\nFilters: {filters}.\nScores: {scores}."


def _name(rule: Rule) -> str:
    return getattr(rule, "__name__", type(rule).__name__)


def _family(name: str) -> str:
    """`NodeAffinity (names)` is a part of NodeAffinity."""
    return name.partition(" ")[0]


def _with(plugins: tuple[P, ...], new: P) -> tuple[P, ...]:
    return tuple(({plugin.name: plugin for plugin in plugins} | {new.name: new}).values())


def default_profile(release: Release) -> Profile:
    scores = (replace(SCORES[name], weight=weight) for name, weight in release.scores.items())
    return Profile(release, tuple(FILTERS[name] for name in release.filters), tuple(scores))


def configured(config: ProfileConfig, release: Release) -> Profile:
    """The profile that a KubeSchedulerConfiguration describes."""
    if not release.has(Feature.SCHEDULER_PROFILES):
        config.source.warn("", f"Kubernetes {release.version} has no scheduler profiles, so its defaults are used")
        return replace(default_profile(release), name=config.name, percentage=config.percentage)
    families = dict.fromkeys(map(_family, release.filters), 1)
    known = {*families, *release.scores, *_PLUMBING}
    for name in _mentioned(config.everywhere, config.filter, config.score, config.post_filter):
        if name not in known:
            today = [p.counterpart for p in (FILTERS.get(name), SCORES.get(name)) if p and p.counterpart in known]
            hint = f"In {release.version} it is {today[0]}." if today else ""
            config.source.warn("plugins", f"the plugin {name} is not modelled, so the answer leaves it out", hint)
    settings: dict[str, dict[str, Any]] = {
        "NodeResourcesFit": {"strategy": config.strategy},
        "NodeResourcesBalancedAllocation": {"resources": config.balanced},
        "InterPodAffinity": {"hard_weight": config.hard_affinity_weight},
        "PodTopologySpread": {"defaults": config.default_spread},
    }
    scores = tuple(
        replace(SCORES[name], run=partial(SCORES[name].run, **settings.get(name, {})), weight=weight)
        for name, weight in _switched(release.scores, config.everywhere, config.score).items()
    )
    on = _switched(families, config.everywhere, config.filter)
    filters = [FILTERS[name] for name in release.filters if _family(name) in on]
    spread = partial(FILTERS["PodTopologySpread"].run, **settings["PodTopologySpread"])
    filters = [replace(f, run=spread) if f.name == "PodTopologySpread" else f for f in filters]
    preempts = bool(_switched({PREEMPTION: 1}, config.everywhere, config.post_filter))
    return Profile(release, tuple(filters), scores, config.name, config.percentage, preempts)


def _mentioned(*sets: PluginSet) -> Iterable[str]:
    return (name for each in sets for name in (*each.enabled, *each.disabled) if name != "*")


def _switched(usual: Mapping[str, int], *sets: PluginSet) -> dict[str, int]:
    """A plugin that is enabled without a weight gets 1, even if its usual weight is higher."""
    weights = dict(usual)
    for each in sets:
        weights = {name: w for name, w in weights.items() if name not in each.disabled and "*" not in each.disabled}
        weights |= {name: weight or 1 for name, weight in each.enabled.items() if name in usual}
    return weights
