"""The derivative rules, and the steps that a backward pass joins them with.

`of_NAME(index, g, out, *operands)` is the rule of the primitive `tensor.NAME`, or of a composite that has asked for
its own. From the gradient `g` of the result `out` it gives that of the operand at `index`, in any shape and dtype that
`flow` can fit to it. The tensors in a tuple operand come last, one by one. Only those that ir/derivative.cpp lists for
the rule have elements.
"""
from ._composites import *
from ._factorisations import *
from ._pointwise import *
from ._products import *
from ._reductions import *
from ._steps import *
from ._views import *
