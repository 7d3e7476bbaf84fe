"""Every plugin, by name. Each file in `plugins/` lists its own in `PLUGINS`, and may say that they are `LOCAL`."""

import pkgutil
from dataclasses import replace
from importlib import import_module

from k8slab.core.scheduler import plugins
from k8slab.core.scheduler.plugin import Filter, Plugin, Score


def _discover() -> list[Plugin]:
    discovered = []
    for file in pkgutil.iter_modules(plugins.__path__):
        module = import_module(f"{plugins.__name__}.{file.name}")
        local = getattr(module, "LOCAL", False)
        for plugin in module.PLUGINS:
            discovered.append(replace(plugin, local=local))
    return discovered


_PLUGINS = _discover()
FILTERS = {plugin.name: plugin for plugin in _PLUGINS if isinstance(plugin, Filter)}
SCORES = {plugin.name: plugin for plugin in _PLUGINS if isinstance(plugin, Score)}
