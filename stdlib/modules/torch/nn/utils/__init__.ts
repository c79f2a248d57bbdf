"""Helpers for layers."""
from ._parameters import *
from .clip_grad import *
