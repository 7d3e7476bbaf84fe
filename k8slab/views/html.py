"""Small pieces of HTML. Whatever goes in stays text."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from html import escape

import jinja2
import mistune
from markupsafe import Markup


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("k8slab.views"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    markdown = mistune.create_markdown(escape=True, plugins=["table"])
    templates.filters["markdown"] = lambda text: Markup(markdown(text))
    return templates


def render(template: str, **values: object) -> str:
    """A file of `templates/`, filled in."""
    return _templates().get_template(template).render(values)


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
    return render("page.html", title=title, body=Markup(body))
