"""TorchScript's entry points. Every function is compiled already, so they change nothing."""


@_ops.transparent
def script(function): return function


@_ops.transparent
def export(function): return function


@_ops.transparent
def ignore(function): return function


def is_scripting(): return True
