"""From Kubernetes' units to the kernel's."""

MIN_SHARES = 2
MAX_SHARES = 262_144
USUAL_PERIOD = 100_000  # microseconds
MIN_QUOTA = 1000  # microseconds


def shares(millicores: int) -> int:
    """One CPU is 1024 shares; at least 2, and at most 262144. Upstream: MilliCPUToShares."""
    cpu_shares = millicores * 1024 // 1000
    cpu_shares = max(cpu_shares, MIN_SHARES)
    return min(cpu_shares, MAX_SHARES)


def weight(cpu_shares: int) -> int:
    """Shares from 2 to 262144, on v2's scale from 1 to 10000. Upstream: getCPUWeight."""
    return 1 + (cpu_shares - 2) * 9999 // 262_142


def quota(millicores: int, period: int = USUAL_PERIOD) -> int:
    """The microseconds of CPU time in each period; at least 1000. Upstream: MilliCPUToQuota."""
    microseconds = millicores * period // 1000  # one CPU can run for the whole period
    return max(microseconds, MIN_QUOTA)


def systemd_quota(microseconds: int, period: int) -> int:
    """systemd keeps a quota in whole percent of a CPU, so it is rounded up to that. Upstream: addCpuQuota, in runc."""
    per_second = microseconds * 1_000_000 // period
    percent, remainder = divmod(per_second, 10_000)  # one percent of a second is 10,000 microseconds
    if remainder:
        percent += 1
    return percent * period // 100


def whole_pages(size: int, page: int) -> int:
    """The kernel counts memory in pages, and rounds a limit down. Upstream: page_counter_memparse, in Linux."""
    pages = size // page
    return pages * page
