"""What a KubeSchedulerConfiguration does to a release's plugins: it switches them, weighs them and gives arguments."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from k8slab.core.scheduler.plugin import Filter, Plugin, Score
from k8slab.core.scheduler.registry import FILTERS, SCORES
from k8slab.objects.release import Release
from k8slab.objects.scheduler_config import PluginSet, ProfileConfig

FilterOrScore = TypeVar("FilterOrScore", Filter, Score)
PREEMPTION = "DefaultPreemption"
# Upstream plugins that are neither filters nor scores here.
_PLUMBING = ("PrioritySort", "SchedulingGates", "DefaultBinder", "DynamicResources", PREEMPTION)


def chosen_filters(config: ProfileConfig, release: Release) -> tuple[Filter, ...]:
    usual = [FILTERS[name] for name in release.filters]
    families = {plugin.family: 1 for plugin in usual}
    switched_on = _switched(families, config.everywhere, config.filter)
    return tuple(_with_arguments(plugin, config) for plugin in usual if plugin.family in switched_on)


def chosen_scores(config: ProfileConfig, release: Release) -> tuple[Score, ...]:
    scores = []
    for name, weight in _switched(release.scores, config.everywhere, config.score).items():
        plugin = _with_arguments(SCORES[name], config)
        scores.append(replace(plugin, weight=weight))
    return tuple(scores)


def keeps_preemption(config: ProfileConfig) -> bool:
    return PREEMPTION in _switched({PREEMPTION: 1}, config.everywhere, config.post_filter)


def _switched(usual: Mapping[str, int], *plugin_sets: PluginSet) -> dict[str, int]:
    """The plugins that are left, with their weights. Each set in turn disables some, and then enables some.

    A plugin that is enabled without a weight gets 1, even if its usual weight is higher.
    """
    weights = dict(usual)
    for plugin_set in plugin_sets:
        if "*" in plugin_set.disabled:
            weights.clear()
        for name in plugin_set.disabled:
            weights.pop(name, None)
        for name, weight in plugin_set.enabled.items():
            if name in usual:
                weights[name] = max(weight, 1)
    return weights


def check_arguments(config: ProfileConfig) -> None:
    """Raise an InputError for a mistake in any plugin's arguments, even if that plugin is switched off."""
    for plugin in [*FILTERS.values(), *SCORES.values()]:
        _arguments_for(plugin, config)


def _arguments_for(plugin: Plugin, config: ProfileConfig) -> Mapping[str, Any]:
    written = config.arguments.get(plugin.family)
    if written is None or plugin.read_arguments is None:
        return {}
    return plugin.read_arguments(written)


def _with_arguments(plugin: FilterOrScore, config: ProfileConfig) -> FilterOrScore:
    """The plugin, with what the configuration says of it bound to its `run` as keyword arguments."""
    arguments = _arguments_for(plugin, config)
    if not arguments:
        return plugin
    return replace(plugin, run=partial(plugin.run, **arguments), arguments=arguments)


def warn_of_unknown_plugins(config: ProfileConfig, release: Release) -> None:
    known = {FILTERS[name].family for name in release.filters}
    known.update(release.scores, _PLUMBING, ["*"])
    for plugin_set in (config.everywhere, config.filter, config.score, config.post_filter):
        for name in (*plugin_set.enabled, *plugin_set.disabled):
            if name not in known:
                cause = f"the plugin {name} is not modelled, so the answer leaves it out"
                config.source.warn("plugins", cause, _hint_at_counterpart(name, known, release))


def _hint_at_counterpart(name: str, known: set[str], release: Release) -> str:
    """The name may be right for another release."""
    counterparts: list[str] = []
    if name in FILTERS:
        counterparts += FILTERS[name].counterparts
    if name in SCORES:
        counterparts += SCORES[name].counterparts
    for counterpart in counterparts:
        if counterpart in known:
            return f"In {release.version} it is {counterpart}."
    return ""
