"""Every plugin, by name. A file in `plugins/` is found by its `PLUGINS` list, and may say that they are `LOCAL`."""

import pkgutil
from dataclasses import replace
from importlib import import_module

from k8slab.core.scheduler import plugins
from k8slab.core.scheduler.plugin import Filter, Score

_MODULES = [import_module(f"{plugins.__name__}.{module.name}") for module in pkgutil.iter_modules(plugins.__path__)]
_ALL = [replace(plugin, local=getattr(module, "LOCAL", False)) for module in _MODULES for plugin in module.PLUGINS]
FILTERS = {plugin.name: plugin for plugin in _ALL if isinstance(plugin, Filter)}
SCORES = {plugin.name: plugin for plugin in _ALL if isinstance(plugin, Score)}
