"""Small pieces of HTML. Whatever goes in stays text."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from html import escape

_STYLE = """
:root { color-scheme: light dark; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 62em; margin: 2em auto; padding: 0 1em; }
table { font-size: 13px; }
td, th { border-bottom: 1px solid #8884; vertical-align: top; text-align: left; padding: .2em .7em; }
pre { white-space: pre-wrap; font-size: 13px; background: #8881; padding: .6em; }
.scroll { max-height: 30em; overflow: auto; } .scroll th { position: sticky; top: 0; background: Canvas; }
section + section { break-before: page; } article { break-inside: avoid; }
.blank { border-bottom: 1px solid; height: 3em; }
"""


def table(rows: Sequence[Mapping[str, object]], inline_style: bool = False) -> str:
    """A notebook drops style sheets, so there each cell carries its own. MathJax is kept away from dollar signs."""
    style = ' style="text-align:left;padding:.2em .7em;line-height:1.35"' * inline_style

    def line(tag: str, cells: Iterable[object]) -> str:
        return "<tr>" + "".join(f"<{tag}{style}>{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

    heading = list(dict.fromkeys(key for row in rows for key in row))
    body = "".join(line("td", (row.get(key, "") for key in heading)) for row in rows)
    opening = (
        '<table class="tex2jax_ignore mathjax_ignore" style="border-collapse:collapse;table-layout:auto;margin-left:0">'
    )
    return f"{opening}<thead>{line('th', heading)}</thead><tbody>{body}</tbody></table>" if rows else "<p>No rows.</p>"


def document(title: str, body: str) -> str:
    """A whole page. Its policy lets it load nothing and run nothing."""
    policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{escape(title)}</title>'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        f'<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<style>{_STYLE}</style><h1>{escape(title)}</h1>{body}</html>\n"
    )
