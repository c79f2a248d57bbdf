"""Fuzzes Taper's parsers, or with --replay only runs their seeds and the kept findings."""

import argparse
import hashlib
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from seeds import SEEDS, encoded

FINDINGS = Path(__file__).resolve().parent / "findings"
LONGEST_INPUT = {"source": 3000, "model": 30_000, "format": 200, "text": 300}
MOST_REPLAYED_SEEDS = 100


def write_seeds(target, taper, folder):
    folder.mkdir(parents=True, exist_ok=True)
    seeds = {hashlib.sha1(seed).hexdigest(): seed for seed in map(encoded, SEEDS[target](taper))}
    assert seeds, f"no seeds were found for {target}"
    for name, seed in seeds.items():
        (folder / name).write_bytes(seed)
    return [folder / name for name in sorted(seeds)]


def run(target, options):
    folder = options.build / "fuzz" / target
    seeds = write_seeds(target, options.build / "bin/taper", folder / "corpus")
    findings = sorted(FINDINGS.glob(f"{target}/*"))
    command = [options.build / "bin/fuzz-parsers", f"--target={target}"]
    if options.replay:
        command += findings + seeds[:MOST_REPLAYED_SEEDS]
    else:
        command += [folder / "corpus", *{path.parent for path in findings}, f"-artifact_prefix={folder}/"]
        command += [f"-max_total_time={round(60 * options.minutes)}", f"-max_len={LONGEST_INPUT.get(target, 4000)}"]
        # Leaks are still looked for at the end. Looking after each input takes longer than the input.
        command += ["-timeout=30", "-rss_limit_mb=4096", "-detect_leaks=0", "-entropic_scale_per_exec_time=1"]
    with open(folder / "log", "w") as log:
        passed = subprocess.run(command, stderr=log).returncode == 0
    lines = (folder / "log").read_text(errors="replace").splitlines()
    ending = [line for line in lines if "DONE" in line] if passed else lines[-60:]
    print(f"{target}: {'passed' if passed else 'FAILED'}", *ending, sep="\n  ", flush=True)
    return passed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"of {', '.join(SEEDS)} (default: all)")
    parser.add_argument("--build", type=lambda path: Path(path).resolve(), required=True, help="the build folder")
    parser.add_argument("--minutes", type=float, default=15, help="for each target (default: %(default)s)")
    parser.add_argument("--replay", action="store_true")
    options = parser.parse_args()
    if unknown := set(options.targets) - set(SEEDS):
        parser.error(f"there is no target named {unknown.pop()}")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return 0 if all(list(pool.map(lambda target: run(target, options), options.targets or SEEDS))) else 1


if __name__ == "__main__":
    sys.exit(main())
