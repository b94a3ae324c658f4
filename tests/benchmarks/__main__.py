"""Benchmarks wick against the installed tools and prints Markdown tables. docs/performance.md has the method."""
import argparse
import os
import shutil
import tempfile
from pathlib import Path

from benchmarks import assemblers, commands, debugger, editor, emulators, releases, sound
from benchmarks.timing import measure_case

GROUPS = {
    "assemblers": assemblers.generate_cases,
    "emulators": emulators.generate_cases,
    "releases": releases.generate_cases,
    "sound": sound.generate_cases,
    "commands": commands.generate_cases,
}
# These time messages instead of whole processes, so each prints its own table.
TABLES = {"editor": editor.generate_table, "debugger": debugger.generate_table}
NAMES = [*GROUPS, *TABLES]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m benchmarks", description=__doc__)
    parser.add_argument("--wick", type=Path, default="build/wick")
    parser.add_argument("--seed", type=int, default=1, help="the random seed of the generated sources")
    parser.add_argument("--case", default="", help="run only the cases whose names contain this text")
    parser.add_argument("groups", nargs="*", metavar="|".join(NAMES), default=NAMES)
    options = parser.parse_args()
    if unknown := set(options.groups) - set(NAMES):
        parser.error(f"unknown group: {', '.join(unknown)}; the groups are {', '.join(NAMES)}")
    if not options.wick.exists():
        parser.error(f"{options.wick} does not exist; build it, or pass --wick PATH")

    with tempfile.TemporaryDirectory() as work_directory:
        shutil.copytree(Path(__file__).parent / "programs", work_directory, dirs_exist_ok=True)
        os.environ.update(PATH=f"{options.wick.resolve().parent}:{os.environ['PATH']}", HOME=work_directory,
                          SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
        os.chdir(work_directory)
        for group in options.groups:
            print(f"\n### {group.title()}\n")
            if group in TABLES:
                print("\n".join(TABLES[group](options.seed)), flush=True)
                continue
            print("| Work | Program | Median ms | Against the first | Peak MiB |\n|---|---|--:|--:|--:|")
            for case in GROUPS[group](options.seed):
                if options.case in case.name:
                    print("\n".join(measure_case(case)), flush=True)


main()
