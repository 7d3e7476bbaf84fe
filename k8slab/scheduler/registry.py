"""Every plugin, by name. A file in `plugins/` is found by its `PLUGINS` list."""

import pkgutil
from importlib import import_module

from k8slab.scheduler import plugins
from k8slab.scheduler.plugin import Filter, Score

_ALL = [
    plugin
    for module in pkgutil.iter_modules(plugins.__path__)
    for plugin in import_module(f"{plugins.__name__}.{module.name}").PLUGINS
]
FILTERS = {plugin.name: plugin for plugin in _ALL if isinstance(plugin, Filter)}
SCORES = {plugin.name: plugin for plugin in _ALL if isinstance(plugin, Score)}
