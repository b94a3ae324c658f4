"""Type-checks each source file of a build directory that has no unity build.

Parsing headers takes most of the time, so files with the same options share a precompiled header. A file uses one only
if it includes that header itself.

usage: compile_separately.py BUILD_DIRECTORY [FILE_COUNT]
"""
import functools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MIN_SHARING_COUNT = 5
# The unity build reports warnings, and instantiates the templates.
EXTRA_OPTIONS = ("-w", "-O0", "-fno-implicit-templates", "-fno-implicit-inline-templates")


@functools.cache
def list_includes(path: Path) -> frozenset[str]:
    """Returns the names of the headers that `path` includes, directly or through the project's headers."""
    names = set(re.findall(r'^#include [<"](.+)[>"]', path.read_text(), re.MULTILINE))
    return frozenset(names.union(*(list_includes(ROOT / name) for name in names if (ROOT / name).is_file())))


def estimate_parse_cost(header: str) -> int:
    """Returns a weighted count of the includes of `header`. A third-party library counts as many standard headers."""
    return sum(40 if "/" in name and not (ROOT / name).is_file() else 1 for name in list_includes(ROOT / header))


def group_by_header(sources: list[Path]) -> list[tuple[str | None, list[Path]]]:
    """Partitions `sources` greedily, by the common header whose precompilation saves the most."""
    counts = Counter(name for source in sources for name in sorted(list_includes(source)) if (ROOT / name).is_file())
    candidates = [name for name, count in counts.items() if count >= MIN_SHARING_COUNT]
    if not candidates:
        return [(None, [source]) for source in sources]
    header = max(candidates, key=lambda name: estimate_parse_cost(name) ** 3 * (counts[name] - MIN_SHARING_COUNT + 1))
    users = [source for source in sources if header in list_includes(source)]
    return [(header, users), *group_by_header([source for source in sources if source not in users])]


def check_group(command: tuple[str, ...], header: str | None, sources: list[Path]) -> bool:
    """Returns whether `header` and all of `sources` compile."""
    with tempfile.TemporaryDirectory() as directory:
        if header:
            wrapper = Path(directory, "precompiled.hpp")
            wrapper.write_text(f'#include "{header}"\n')
            if subprocess.call([*command, "-x", "c++-header", wrapper]) != 0:
                return False
            command += ("-include", str(wrapper))
        return all([subprocess.call([*command, "-fsyntax-only", source]) == 0 for source in sources])


def list_recent_sources(count: int) -> set[Path]:
    """Returns the `count` source files that were committed last."""
    log = subprocess.check_output(["git", "log", "--name-only", "--format=", "--", "*.cpp"], cwd=ROOT, text=True)
    return set([ROOT / name for name in dict.fromkeys(log.splitlines()) if (ROOT / name).is_file()][:count])


def main() -> int:
    build_directory = Path(sys.argv[1]).resolve()
    selection = list_recent_sources(int(sys.argv[2])) if len(sys.argv) > 2 else None
    sources_by_command: dict[tuple[str, ...], list[Path]] = defaultdict(list)
    for entry in json.loads((build_directory / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        # The assembled firmware is generated in the build directory, and does not exist yet.
        if not source.is_relative_to(build_directory) and (selection is None or source.resolve() in selection):
            arguments = shlex.split(entry["command"])
            sources_by_command[(*arguments[:arguments.index("-o")], *EXTRA_OPTIONS)].append(source.resolve())

    groups = [(command, header, users) for command, sources in sources_by_command.items()
              for header, users in group_by_header(sources)]
    groups.sort(key=lambda group: -len(group[2]))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        if not all(list(pool.map(lambda group: check_group(*group), groups))):
            return 1
    print(f"{sum(map(len, sources_by_command.values()))} files compile separately")
    return 0


if __name__ == "__main__":
    sys.exit(main())
