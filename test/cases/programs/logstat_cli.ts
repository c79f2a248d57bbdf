"""logstat: a command-line access-log summariser built on argparse subcommands and logging."""
import argparse
import json
import logging
import math
import os
import re
import sys
import tempfile
from collections import Counter, defaultdict

log = logging.getLogger("logstat")

LINE = re.compile(r'(?P<time>\d\d:\d\d:\d\d) "(?P<method>[A-Z]+) (?P<path>\S+)" (?P<status>\d{3}) (?P<ms>[\d.]+)ms')
SAMPLE = """\
09:00:01 "GET /" 200 12.5ms
09:00:04 "GET /items/17" 200 48.0ms
09:00:09 "POST /cart" 201 131.2ms
# rotated
09:01:15 "GET /items/204?ref=mail" 404 8.1ms
09:01:16 "GET /items/3" 200 52.9ms
connection reset
09:01:40 "POST /cart" 500 950.0ms
09:02:02 "DELETE /cart/9" 204 77.7ms
09:02:31 "GET /" 304 2.4ms
09:02:58 "GET /items/17" 200 39.3ms
"""


def percentile_list(text):
    return [int(part) for part in text.split(",")]


def read_records(args):
    kept = 0
    with open(args.file, encoding="utf-8") as handle:
        for lineno, line in enumerate(handle, 1):
            line = line.strip()
            if not line or line.startswith("#"):
                continue
            match = LINE.fullmatch(line)
            if match is None:
                if args.strict:
                    raise SystemExit(3)
                log.warning("line %d is malformed: %r", lineno, line)
                continue
            record = match.groupdict()
            record.update(status=int(record["status"]), ms=float(record["ms"]))
            record["path"] = re.sub(r"/\d+", "/:id", record["path"].split("?")[0])
            if args.methods and record["method"] not in args.methods:
                log.debug("skipping %s on line %d", record["method"], lineno)
                continue
            kept += 1
            yield record
    log.info("kept %d of %d lines", kept, lineno)


def cmd_top(args):
    counts = Counter(record[args.field] for record in read_records(args))
    for value, count in counts.most_common(args.limit):
        print(f"{value!s:<12} {'#' * count} {count}")
    return 0


def cmd_latency(args):
    by_path = defaultdict(list)
    for record in read_records(args):
        by_path[record["path"]].append(record["ms"])
    report = {}
    for path, samples in sorted(by_path.items()):
        samples.sort()
        report[path] = {f"p{p}": samples[math.ceil(p / 100 * len(samples)) - 1] for p in args.percentiles}
    if args.json:
        json.dump(report, sys.stdout, separators=(",", ":"))
        print()
    else:
        for path, row in report.items():
            print(path.ljust(12), *("%s=%6.1f" % item for item in row.items()))
    slow = [path for path, samples in by_path.items() if samples[-1] > args.budget]
    if slow:
        log.error("over the %.0f ms budget: %s", args.budget, ", ".join(slow))
    return 1 if slow else 0


def build_parser():
    parser = argparse.ArgumentParser(prog="logstat", description=__doc__)
    parser.add_argument("file", help="access log to read")
    parser.add_argument("-v", "--verbose", action="count", default=0)
    parser.add_argument("-m", "--method", dest="methods", action="append", type=str.upper, metavar="VERB")
    parser.add_argument("--strict", action="store_true", help="stop at the first malformed line")
    commands = parser.add_subparsers(dest="command", required=True)

    top = commands.add_parser("top", help="most frequent values")
    top.add_argument("field", nargs="?", choices=["path", "status", "method"], default="path")
    top.add_argument("-n", "--limit", type=int, default=3)
    top.set_defaults(func=cmd_top)

    latency = commands.add_parser("latency", help="latency percentiles")
    latency.add_argument("-p", "--percentiles", type=percentile_list, default=[50, 99])
    latency.add_argument("--budget", type=float, default=os.environ.get("LOGSTAT_BUDGET", "1000"))
    latency.add_argument("--json", action="store_true")
    latency.set_defaults(func=cmd_latency)
    return parser


def main(argv=None):
    args = build_parser().parse_args(argv)
    log.setLevel(max(logging.DEBUG, logging.ERROR - 10 * args.verbose))
    try:
        return args.func(args)
    except OSError:
        log.critical("cannot read the log for %r", args.command)
        return 2


if __name__ == "__main__":
    console = logging.StreamHandler(sys.stdout)
    console.setFormatter(logging.Formatter("%(levelname)-8s %(name)s: %(message)s"))
    log.addHandler(console)
    log.propagate = False
    os.environ["LOGSTAT_BUDGET"] = "500"

    with tempfile.NamedTemporaryFile("w", suffix=".log", delete=False) as tmp:
        tmp.write(SAMPLE)
    try:
        for command in ["top", "-vv top status -n 2", "-vvv -m get --method=delete latency -p 25,75,100",
                        "latency --json", "--strict top method"]:
            print("$ logstat access.log", command)
            try:
                status = main([tmp.name, *command.split()])
            except SystemExit as stop:
                status = stop.code
            print("exit status", status)
    finally:
        os.remove(tmp.name)
    print("exit status", main([tmp.name, "top"]))
