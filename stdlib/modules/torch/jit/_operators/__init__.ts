"""An archive's operators. `space::name` is the function `space_name` here, or else `name` in `_unchanged`.

The types of the arguments choose the overload. A dtype, layout or memory format that is given by keyword has already
been made an object; one that is given by position is a number. Nothing here may reach a file or the environment.
"""
from ._arithmetic import *
from ._containers import *
from ._layers import *
from ._losses import *
from ._numbers import *
from ._prim import *
from ._recurrent import *
from ._resizing import *
from ._strings import *
from ._tensors import *
from ._transformers import *
from ._vision import *
