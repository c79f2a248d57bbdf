"""Helpers for layers."""
from ._parameters import *
