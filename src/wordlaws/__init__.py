"""The statistical laws of text. Each name is imported on first use, so that starting is quick."""

from importlib import import_module
from typing import Any

from wordlaws.version import __version__ as __version__

_EXPORTS = {
    "errors": "WordlawsError InputError TooLittleData MissingExtra",
    "estimate": "Estimate",
    "results": "Result load",
    "tables": "Table",
    "text": "Text TextOptions on_shuffles",
    "readers": "read extract count_words",
    "stats": "fit_power_law fit_rank_laws",
    "networks": "Network word_network",
    "readers.numbers": "read_numbers",
    "studies.distribution": "study_distribution",
    "studies.frequency": "study_frequencies",
    "studies.simon": "compare_with_simon sweep_simon",
    "studies.long_range": "study_long_range",
    "studies.model_comparison": "compare_models",
    "studies.text_comparison": "compare_texts",
    "studies.text": "analyze",
    "networks.compounds": "compound_network",
    "readers.dictionaries": "read_dictionary read_character_frequencies",
    "studies.compounds": "study_compounds compare_compounds",
    "studies.compounds_model": "study_fitness",
    "studies.cohesion": "cohesion",
    "studies.cohesion_groups": "compare_cohesion",
    "studies.controlled_growth": "sweep_controlled_growth",
    "stats.groups": "compare_groups",
    "report": "plot save",
}
_HOME = {name: module for module, names in _EXPORTS.items() for name in names.split()}
_PACKAGES = ("laws", "models", "networks", "stats")

__all__ = [*_HOME, *_PACKAGES]


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return import_module(f"wordlaws.{name}")
    if name not in _HOME:
        raise AttributeError(f"module 'wordlaws' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"wordlaws.{_HOME[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
