"""Reading a KubeSchedulerConfiguration."""

from __future__ import annotations

from k8slab.manifests import placement
from k8slab.manifests.fields import Fields
from k8slab.objects.scheduler_config import PluginSet, ProfileConfig, Strategy

STRATEGIES = ("LeastAllocated", "MostAllocated", "RequestedToCapacityRatio")


def profiles(top: Fields) -> list[ProfileConfig]:
    top.unmodelled("extenders")
    percentage = top.integer("percentageOfNodesToScore", 0, 0, 100)
    return [_profile(profile, percentage) for profile in top.children("profiles") or [Fields({}, top.source)]]


def _profile(profile: Fields, percentage: int) -> ProfileConfig:
    plugins = profile.child("plugins")
    plugins.unmodelled("preFilter", "preScore", "preEnqueue", "queueSort")
    args = {entry.text("name"): entry.child("args") for entry in profile.children("pluginConfig")}
    for settings in args.values():
        settings.unmodelled("addedAffinity", "ignoredResources", "ignoredResourceGroups")
        settings.unmodelled("ignorePreferredTermsOfExistingPods", "shape")
        settings.unmodelled("minCandidateNodesPercentage", "minCandidateNodesAbsolute")
    fit, balance, affinity, spread = (
        args.get(name, Fields({}, profile.source))
        for name in ("NodeResourcesFit", "NodeResourcesBalancedAllocation", "InterPodAffinity", "PodTopologySpread")
    )
    listed = spread.choice("defaultingType", ("System", "List"), "System") == "List"
    return ProfileConfig(
        name=profile.text("schedulerName", "default-scheduler"),
        source=profile.source.inside(profile.path) if profile.path else profile.source,
        everywhere=_plugin_set(plugins.child("multiPoint")),
        filter=_plugin_set(plugins.child("filter")),
        score=_plugin_set(plugins.child("score")),
        post_filter=_plugin_set(plugins.child("postFilter")),
        percentage=profile.integer("percentageOfNodesToScore", percentage, 0, 100),
        strategy=_strategy(fit.child("scoringStrategy")),
        balanced=tuple(name for name, _ in _weights(balance)),
        hard_affinity_weight=affinity.integer("hardPodAffinityWeight", 1, 0, 100),
        default_spread=tuple(map(placement.spread, spread.children("defaultConstraints"))) if listed else None,
    )


def _plugin_set(point: Fields) -> PluginSet:
    enabled = {plugin.text("name"): plugin.integer("weight", 0, 0) for plugin in point.children("enabled")}
    return PluginSet(enabled, tuple(plugin.text("name") for plugin in point.children("disabled")))


def _weights(parent: Fields) -> tuple[tuple[str, int], ...]:
    stated = tuple((r.text("name"), r.integer("weight", 1, 0, 100) or 1) for r in parent.children("resources"))
    return stated or Strategy().weights


def _strategy(fields: Fields) -> Strategy:
    kind = fields.choice("type", STRATEGIES, STRATEGIES[0])
    points = fields.child("requestedToCapacityRatio").children("shape")
    shape = tuple((p.integer("utilization", 0, 0, 100), p.integer("score", 0, 0, 10)) for p in points)
    used = [point[0] for point in shape]
    if kind == "RequestedToCapacityRatio" and (not shape or used != sorted(set(used))):
        fields.fail("requestedToCapacityRatio", "the shape needs at least one point, in rising utilization")
    return Strategy(kind, _weights(fields), shape)
