"""Iterator building blocks. A call checks its arguments and takes its iterators at once, and then hands over to a
generator. Those pass items on with `for`, because dropping a `yield from` would close the caller's generator too."""
from ._combinatorics import *
from ._grouping import *
from ._streams import *
