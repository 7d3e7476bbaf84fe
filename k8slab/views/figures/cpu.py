"""Who gets the CPU, when, and which one."""

from __future__ import annotations

from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from k8slab.core.cgroups.cpu_manager import CpuMap
from k8slab.core.cgroups.cpu_sharing import CpuShares
from k8slab.core.cgroups.throttling import Throttling
from k8slab.views import theme
from k8slab.views.theme import BLUE, CLASS_COLOURS, GREY, INK, PALE, PALETTE, RED, plots, short, tint

_THROTTLED = {"facecolor": tint(RED, 0.15), "hatch": "////", "hatchcolor": tint(RED, 0.7), "linewidth": 0}


@plots.of(CpuShares)
def shares(found: CpuShares) -> Figure:
    busy = dict(sorted(found.shares.items(), key=lambda item: -item[1].wants)[:20])
    busy = {name: busy[name] for name in sorted(busy)}
    figure = theme.picture(
        f"Who gets the CPU: {found.idle:.0f}m of {found.capacity}m is idle", 0.34 * len(busy) + 0.95, found
    )
    ax = figure.subplots()
    colours = [CLASS_COLOURS.get(share.cgroup.qos, GREY) for share in busy.values()]
    ax.barh(
        range(len(busy)), [share.wants for share in busy.values()], 0.7, color="white", edgecolor=GREY, linestyle="--"
    )
    ax.barh(range(len(busy)), [share.gets for share in busy.values()], 0.7, color=colours)
    for row, share in enumerate(busy.values()):
        theme.beside(
            ax, row, f"{share.gets:.0f}m" + (f", held by {share.held_by}" if share.held_by else ", all it wants")
        )
    theme.rows_of(ax, list(busy))
    ax.set(xlabel="millicores", xlim=(0, 1.01 * max([found.capacity, 1, *(share.wants for share in busy.values())])))
    used = {name: colour for name, colour in {**CLASS_COLOURS, "the host": GREY}.items() if colour in colours}
    theme.key(figure, {"wants": {"facecolor": "white", "edgecolor": GREY, "linestyle": "--"}, **used})
    return figure


@plots.of(Throttling)
def strip(found: Throttling) -> Figure:
    threads, periods = min(found.side_by_side, 16), found.periods
    figure = theme.picture(str(found), 0.13 * threads + 1.3)
    ax = figure.subplots()
    for thread in range(threads):
        ax.broken_barh([(p.start, p.ran) for p in periods], (thread + 0.1, 0.8), color=BLUE)
    ax.broken_barh([(p.start + p.ran, p.throttled) for p in periods], (0.1, threads - 0.2), **_THROTTLED)  # type: ignore[arg-type]
    end = max(len(periods), 4) * found.length
    if len(periods) <= 40:
        ax.vlines([n * found.length for n in range(max(len(periods), 4) + 1)], 0, threads, color=GREY, linewidth=0.6)
    done = ax.axvline(found.latency, color=INK, linewidth=1.2, linestyle=":")
    ax.set(
        xlim=(0, end * 1.005),
        ylim=(0, threads),
        yticks=[],
        ylabel="threads",
        xlabel=f"milliseconds; a period is {found.length:g} ms",
    )
    theme.key(figure, {"running": BLUE, "throttled": _THROTTLED, "finished": done})
    return figure


@plots.of(CpuMap)
def cpus(found: CpuMap) -> Figure:
    """A frame for each socket, a column for each core, and a square for each thread."""
    owners = {short("/".join(key)): taken for key, taken in found.exclusive.items()}
    colours = {name: PALETTE[n % len(PALETTE)] for n, name in enumerate(owners)}
    sockets: dict[int, dict[int, list[int]]] = {}
    for cpu in found.host.topology.cpus[:256]:
        sockets.setdefault(cpu.socket, {}).setdefault(cpu.core, []).append(cpu.id)
    threads, cores = found.host.topology.threads_per_core, max(map(len, sockets.values()))
    wide = min(7.2 / cores, 1.15)
    tall = 0.44 * threads + 0.5
    figure, ax = theme.canvas(
        f"The CPUs of {short(found.host.node.name)}", max(6.6, wide * cores + 1.1), tall * len(sockets) + 0.1, found
    )
    for row, (socket, by_core) in enumerate(sockets.items()):
        top = row * tall + 0.05
        ax.add_patch(Rectangle((0.85, top), wide * len(by_core) + 0.1, tall - 0.14, fill=False, edgecolor=GREY))
        ax.text(0.1, top + tall / 2, f"socket {socket}", va="center")
        for column, ids in enumerate(by_core.values()):
            left = 0.93 + column * wide
            ax.text(
                left + wide / 2 - 0.03,
                top + 0.16,
                theme.fitting(wide, f"core {column}"),
                ha="center",
                va="center",
                fontsize=8,
                color=GREY,
            )
            for thread, number in enumerate(ids):
                owner = next((name for name, taken in reversed(owners.items()) if number in taken), "")
                colour, use = (
                    colours.get(owner, tint(GREY, 0.45) if number in found.reserved else PALE),
                    owner or ("reserved" if number in found.reserved else "shared"),
                )
                ax.add_patch(Rectangle((left, top + 0.3 + 0.44 * thread), wide - 0.06, 0.41, facecolor=colour))
                label = theme.fitting(wide - 0.06, f"{number}\n{use}", f"{number}\n{short(use, 10)}", str(number))
                ax.text(
                    left + wide / 2 - 0.03,
                    top + 0.51 + 0.44 * thread,
                    label,
                    ha="center",
                    va="center",
                    fontsize=8,
                    color=theme.ink_on(colour),
                )
    return figure
