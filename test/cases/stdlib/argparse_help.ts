import argparse
import os

ABOUT = """%(prog)s resizes pictures--quickly--with a well-known, state-of-the-art   method.
  See https://example.invalid/a-very/long-address/that/fits/on/no/line/of/the/narrow/layout for more."""


def build(prog, formatter):
    parser = argparse.ArgumentParser(prog, description=ABOUT, epilog="That is all.", formatter_class=formatter)
    parser.add_argument("source", help="the picture to read")
    parser.add_argument("extras", nargs="*", help="more of them,\nin any order")
    parser.add_argument("-s", "--size", nargs=2, metavar=("W", "H"), type=int, default=[1, 2], help="a %(type)s each")
    parser.add_argument("--filter", choices=["box", "cubic"], required=True, help="one of %(choices)s; 100%% optional")
    parser.add_argument("--secret", help=argparse.SUPPRESS)
    parser.add_argument("--tag", nargs="+")
    parser.add_argument("--cache", action=argparse.BooleanOptionalAction, help="keep half-finished pictures between runs " * 3)
    output = parser.add_argument_group("output", "Where results go.")
    either = output.add_mutually_exclusive_group()
    either.add_argument("-o", nargs="?", help="a file")
    either.add_argument("--in-place", action="store_true", help="the source")
    return parser


os.environ["COLUMNS"] = "80"
for formatter in (argparse.HelpFormatter, argparse.RawTextHelpFormatter, argparse.ArgumentDefaultsHelpFormatter):
    build("resize", formatter).print_help()
build("resize", lambda prog: argparse.HelpFormatter(prog, max_help_position=30, width=44)).print_help()
build("a-program-whose-name-" * 3, argparse.HelpFormatter).print_usage()

tool = argparse.ArgumentParser(prog="tool")
tool.add_argument("root")
commands = tool.add_subparsers(title="commands", help="what to do")
commands.add_parser("synchronise-all", help="copy everything")
remove = commands.add_parser("remove", aliases=["rm"], help="delete", description="Deletes.")
which = remove.add_mutually_exclusive_group(required=True)
which.add_argument("--all", action="store_true")
which.add_argument("--name")
commands.add_parser("hidden")
print(tool.format_help())
print(argparse.ArgumentParser(prog="bare", usage="%(prog)s [stuff]", add_help=False).format_help())
for words in (["here", "rm", "--help"], ["here", "rm"]):
    try:
        tool.parse_args(words)
    except SystemExit as stop:
        print("exit", stop.code)
