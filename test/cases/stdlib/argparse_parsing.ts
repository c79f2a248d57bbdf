import argparse


class Parser(argparse.ArgumentParser):
    def error(self, message):
        print("error:", message)
        self.exit(2)


def parse(parser, *lines):
    for line in lines:
        try:
            print(repr(line), parser.parse_args(line.split()))
        except SystemExit as stop:
            print(repr(line), "exit", stop.code)


def even(text):
    if int(text) % 2:
        raise argparse.ArgumentTypeError(f"{text} is odd")
    return int(text)


options = Parser(prog="tool")
options.add_argument("-v", "--verbose", action="count")
options.add_argument("-q", action="store_false", dest="loud")
options.add_argument("-n", "--num-items", type=even, default="4")
options.add_argument("--name", nargs="?", const="anon")
options.add_argument("--size", nargs=2, type=float)
options.add_argument("--mode", choices=["a", "b"])
options.add_argument("--level", type=int, choices=range(3), default=argparse.SUPPRESS)
options.add_argument("--version", action="version", version="%(prog)s 1.0")
parse(options, "", "-vvq -n6", "-vn 8", "-qn=2", "--num=-2", "-n -4", "--name", "--name x --size 1 -2.5", "--lev 2", "--vers")
parse(options, "--n 2", "-n", "-n 3", "-n x", "--size 1", "--mode c", "--level 7", "--verbose=1", "-vx", "-q=1", "a --what", "-n -- 2")
known, rest = options.parse_known_args(["--what", "-v", "x", "-a b"])
print(known.verbose + 1, known.num_items, rest, "level" in known, hasattr(known, "level"), getattr(known, "level", -1))

lists = Parser(prog="lists")
lists.add_argument("--tag", action="append", default=["base"])
lists.add_argument("--all", action="extend", nargs="+")
lists.add_argument("-x", action="append_const", const=1, dest="marks")
lists.add_argument("--fast", action="store_const", const=9, default=1)
lists.add_argument("--color", action=argparse.BooleanOptionalAction, default=True)
parse(lists, "--tag a --tag=b -xx", "--all 1 2 --all 3 --fast --no-color", "--all", "--tag=")

files = Parser(prog="files")
files.add_argument("first")
files.add_argument("middle", nargs="*")
files.add_argument("last", nargs="?", default="end")
files.add_argument("-f", action="store_true")
parse(files, "", "a", "a b c", "a -f b", "a b -f c", "-f -- -a -f", "a -- b -- c", "a --", "- -5")

copy = Parser(prog="copy")
copy.add_argument("sources", nargs="+")
copy.add_argument("target", metavar="DIR")
copy.add_argument("--owner", required=True)
parse(copy, "a b c --owner me", "a --owner me b", "a")

run = Parser(prog="run", allow_abbrev=False)
choice = run.add_mutually_exclusive_group(required=True)
choice.add_argument("--fast", action="store_true")
choice.add_argument("--slow", action="store_true")
run.add_argument("program")
run.add_argument("rest", nargs=argparse.REMAINDER)
parse(run, "--fast p --slow -- x", "p", "--fast --slow p", "--fa --slow p", "--slow p")

common = Parser(add_help=False)
common.add_argument("--dry", action="store_true")
git = Parser(prog="git")
git.add_argument("-C", default=".")
commands = git.add_subparsers(dest="command", required=True)
commands.add_parser("status", aliases=["st"]).set_defaults(code=1)
commit = commands.add_parser("commit", parents=[common])
commit.add_argument("-m", required=True)
parse(git, "st", "-C x commit -m hi --dry", "", "push", "commit", "status -z", "-- st")


class Shout(argparse.Action):
    def __call__(self, parser, namespace, values, option_string=None):
        namespace.word = values.upper() + option_string


custom = argparse.ArgumentParser(prog="custom", exit_on_error=False, conflict_handler="resolve", prefix_chars="+-")
custom.add_argument("+w", "--word", action=Shout)
custom.add_argument("-h", type=int)
custom.set_defaults(word="quiet", extra=2)
print(custom.parse_args(["+w", "hey"], argparse.Namespace(h=5)), custom.get_default("word"), vars(custom.parse_args([])))
try:
    custom.parse_args(["-h", "x"])
except argparse.ArgumentError as error:
    print(error, "|", error.argument_name)
for declare in (lambda: files.add_argument("-f"), lambda: files.add_argument("-g", "h"), lambda: files.add_argument("-g", action="nope"),
                lambda: files.add_argument("x", required=True), lambda: files.add_argument("-g", nargs="!"), lambda: known.nothing):
    try:
        declare()
    except Exception as error:
        print(type(error).__name__)
print(argparse.Namespace(a=1) == argparse.Namespace(a=1), argparse.Namespace(a=1) == argparse.Namespace(a=2))
