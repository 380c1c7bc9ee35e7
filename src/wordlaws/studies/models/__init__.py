"""Texts beside the generative models, and runs of those models."""
