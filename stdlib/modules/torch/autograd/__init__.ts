"""Derivatives, by a pass backwards over the tape."""
from .._grad_mode import enable_grad, inference_mode, no_grad, set_grad_enabled
from ._passes import Variable, backward, grad
from .function import Function
