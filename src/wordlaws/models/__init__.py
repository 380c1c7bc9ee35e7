"""Generative models."""

from wordlaws.models.model import Ensemble, Model, TextModel
from wordlaws.models.simon import Simon

__all__ = ["Ensemble", "Model", "Simon", "TextModel"]
