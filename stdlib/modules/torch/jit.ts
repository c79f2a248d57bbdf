"""TorchScript's entry points. Every function is compiled already, so they change nothing."""


def script(function): return function
def export(function): return function
def ignore(function): return function
def is_scripting(): return True
