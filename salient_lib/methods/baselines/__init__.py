"""The methods that the two papers compare themselves with, and a control."""

import pkgutil
from importlib import import_module

BASELINES = {
    module.name: import_module(f"{__name__}.{module.name}").METHOD
    for module in pkgutil.iter_modules(__path__)
    if module.name != "frame"
}
