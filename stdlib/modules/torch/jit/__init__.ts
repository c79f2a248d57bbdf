"""TorchScript's entry points. Every function is compiled already, so most of them change nothing."""
from functools import wraps
from typing import Final

from ._loading import load
from ._saving import save
from ._script import Error, Future, RecursiveScriptModule, ScriptModule


@_ops.transparent
def script(obj, optimize=None, example_inputs=None): return obj


@_ops.transparent
def script_if_tracing(function): return function


@_ops.transparent
def script_method(function): return function


@_ops.transparent
def export(function): return function


@_ops.transparent
def interface(definition): return definition


@_ops.transparent
def ignore(drop=False): return script if isinstance(drop, bool) else drop


def unused(function):
    name = function.__name__

    @wraps(function)
    def refuse(*args, **kwargs):
        raise RuntimeError(f"'{name}' is marked with torch.jit.unused, so it cannot be called")

    return refuse


def trace(func, example_inputs=None, *settings, **options): return func
def trace_module(mod, inputs, *settings, **options): return mod
def freeze(mod, preserved_attrs=None, optimize_numerics=True): return mod
def optimize_for_inference(mod, other_methods=None): return mod
def annotate(the_type, the_value): return the_value
def is_scripting(): return True
def is_tracing(): return False
def fork(func, *args, **kwargs): return Future(func(*args, **kwargs))
def wait(future: Future): return future.wait()
