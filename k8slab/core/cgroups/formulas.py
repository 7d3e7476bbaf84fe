"""From Kubernetes' units to the kernel's."""

MIN_SHARES, MAX_SHARES = 2, 262_144
USUAL_PERIOD = 100_000  # microseconds


def shares(millicores: int) -> int:
    """One CPU is 1024 shares. Upstream: MilliCPUToShares."""
    return min(max(millicores * 1024 // 1000, MIN_SHARES), MAX_SHARES)


def weight(cpu_shares: int) -> int:
    """Shares from 2 to 262144, on v2's scale from 1 to 10000. Upstream: getCPUWeight."""
    return 1 + (cpu_shares - 2) * 9999 // 262_142


def quota(millicores: int, period: int = USUAL_PERIOD) -> int:
    """The microseconds of CPU time in each period; at least 1000. Upstream: MilliCPUToQuota."""
    return max(millicores * period // 1000, 1000)


def systemd_quota(microseconds: int, period: int) -> int:
    """systemd keeps a quota in whole percent of a CPU, so it is rounded up to that."""
    percent = -(-(microseconds * 1_000_000 // period) // 10_000)
    return percent * period // 100


def whole_pages(size: int, page: int) -> int:
    """The kernel counts memory in pages, and rounds a limit down."""
    return size // page * page
