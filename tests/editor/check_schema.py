"""Checks the output of `wick --schema`, on standard input, against the test files of the repository."""
import json
import re
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

from jsonschema import Draft7Validator  # type: ignore[import]

ROOT = Path(__file__).resolve().parents[2]
HEADER = 'program = "a.asm"\n[[test]]\n'
VALID_KEYS = [
    'machine = ["48K", "st"]', "cpu = 68000", 'dialect = "Pasmo"', 'defines = ["A", "B=2"]', "defines = { A = true }",
    "set = { d0.w = 1, carry = true }", 'set = ["a=1"]', 'poke = [{ at = "a", bytes = [1, 2] }]',
    'keys = { 50 = ["q", "p"] }', 'keys = [{ frame = 50, key = "q" }]', 'writes_only = [["a", "b"], { c = 2 }, 3]',
    'call = 32768\nsame_as = { program = "b.tap", routine = "f" }', "[test.step]\nframes = 1",
]
INVALID_KEYS = [
    "frame = 1", "frames = true", "frames = 1.5", "frames = [1]", 'check = "yes"', 'machine = "amiga"',
    'machine = ["48k", 1]', 'dialect = "gas"', 'stop = "crashed"', "screen = 5", 'screen = ""', "budgets = 5",
    "budgets = { draw = [1] }", 'expect = "a"', "expect = { a = 1.5 }", "preserves = { a = 1 }", "werror = 1",
    "count = 2", 'call = "f"\nsame_as = { programme = "b.tap" }', "[[test.step]]\nframe = 1",
    '[[test.step]]\nmachine = "st"', "step = 5",
]
INVALID_FILES = ['program = "a.asm"', "frames = 1\n[[test]]", 'programme = "a.asm"\n[[test]]', "test = [1]"]


def list_valid_files() -> Iterator[tuple[str, str]]:
    """Yields the location and the text of each test file in the repository that wick is expected to accept."""
    for directory in ["samples", "tests"]:
        for path in sorted((ROOT / directory).rglob("*.wick.toml")):
            yield str(path), path.read_text()
    for path in sorted((ROOT / "cli" / "templates").glob("*.toml")):
        yield str(path), path.read_text().replace("@MACHINE@", "st")
    for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
        for block in re.findall(r"```toml\n(.*?)```", path.read_text(), re.DOTALL):
            if "[[test]]" in block:
                yield str(path), block
    for path in sorted((ROOT / "tests" / "data").rglob("*.txt")):
        transcript = path.read_text(errors="replace")
        for name, text in re.findall(r"(?sm)^-- (\S+\.wick\.toml)\n(.*?)(?=^-- |^\$ )", transcript):
            if not re.search(re.escape(name) + r"[:\d]*: error", transcript):
                yield f"{path}: {name}", text


def main() -> None:
    schema = json.load(sys.stdin)
    Draft7Validator.check_schema(schema)
    validator = Draft7Validator(schema)
    valid_files = [*list_valid_files(), *((keys, HEADER + keys) for keys in VALID_KEYS)]
    failures = [f"rejected {location}: {error.message}"
                for location, text in valid_files for error in validator.iter_errors(tomllib.loads(text))]
    failures += [f"accepted {text!r}" for text in [*INVALID_FILES, *(HEADER + keys for keys in INVALID_KEYS)]
                 if validator.is_valid(tomllib.loads(text))]
    manual = (ROOT / "docs" / "test-files.md").read_text()
    failures += [f"the schema's key '{key}' is not in docs/test-files.md"
                 for key in schema["definitions"]["test"]["properties"] if f"`{key}`" not in manual]
    if failures:
        sys.exit("\n".join(failures))
    print(len(valid_files))


main()
