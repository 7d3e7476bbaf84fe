"""When the kubelet starts a container again. The delays follow upstream's docs; no recording shows them."""

from k8slab.objects.pod import Container, Pod

FIRST_DELAY, LONGEST_DELAY, FORGIVEN_AFTER = 10, 300, 600  # seconds


def restarts(pod: Pod, container: Container, exit_code: int) -> bool:
    """A sidecar always does. Upstream: ShouldContainerBeRestarted."""
    return container.sidecar or pod.restart_policy == "Always" or (pod.restart_policy == "OnFailure" and exit_code != 0)


def back_off(crashes: int) -> int:
    """The seconds to wait after so many crashes in a row: none at first, then 10, 20, 40, up to 300."""
    return 0 if crashes <= 1 else min(FIRST_DELAY << min(crashes - 2, 10), LONGEST_DELAY)


def phase(exit_codes: list[int | None]) -> str:
    """From each app container's final exit code; None if it runs or will run again. Upstream: getPhase."""
    if None in exit_codes:
        return "Running"
    return "Failed" if any(exit_codes) else "Succeeded"
