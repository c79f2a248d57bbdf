"""The names of `typing`, and the few that Python 3.12 has only here."""
from typing import *
from typing import Final as ReadOnly, TypeGuard as TypeIs
