"""All HTML comes from the files of `templates/`. Whatever goes into one stays text."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

import jinja2
from markupsafe import Markup


def render(template: str, **values: object) -> str:
    """A file of `templates/`, filled in."""
    return _templates().get_template(template).render(values)


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("k8slab.views"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,  # or each move of a slider would look at the disk
    )
    templates.filters["markdown"] = _markdown
    return templates


def _markdown(text: str) -> Markup:
    """Any HTML within the Markdown stays text too."""
    return Markup(_markdown_parser()(text))


@cache
def _markdown_parser() -> Callable[[str], object]:
    import mistune  # here, since no figure or table needs it

    return mistune.create_markdown(escape=True, plugins=["table"])
