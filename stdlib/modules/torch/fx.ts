"""Nothing is traced symbolically, so marking a function as a leaf changes nothing."""


@_ops.transparent
def wrap(function): return function
