"""Command-line parsing, with the help and error text of Python 3.12."""
from ._actions import (ONE_OR_MORE, OPTIONAL, PARSER, REMAINDER, SUPPRESS, ZERO_OR_MORE, Action, ArgumentError,
                       ArgumentTypeError, BooleanOptionalAction)
from ._help import (ArgumentDefaultsHelpFormatter, HelpFormatter, MetavarTypeHelpFormatter,
                    RawDescriptionHelpFormatter, RawTextHelpFormatter)
from ._parser import ArgumentParser
from ._values import FileType, Namespace
