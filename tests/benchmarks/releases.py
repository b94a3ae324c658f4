"""Times other people's demos and games: plain, with each kind of check, and in Fuse or Hatari.

WICK_RELEASES names a directory that has a subdirectory of images for each machine: 48k, 128k, st or ste. Fuse needs
WICK_SINCLAIR_ROMS to load them, and Hatari needs WICK_TOS.
"""
import json
import os
from collections.abc import Iterator
from pathlib import Path

from benchmarks.emulators import make_fuse_arguments, make_hatari_arguments
from benchmarks.timing import Case, TimedCommand, run_command

FRAME_COUNT = 3_000  # one minute
SPECTRUM_MODELS, ST_MODELS = ("48k", "128k"), ("st", "ste")
ST_RAM_MIB = 4


def generate_peer_commands(image: Path, machine: str) -> Iterator[TimedCommand]:
    if machine in SPECTRUM_MODELS and (rom_directory := os.environ.get("WICK_SINCLAIR_ROMS")):
        roms = [f"--rom-{name}={rom_directory}/{name}.rom" for name in ("48", "128-0", "128-1")]
        yield TimedCommand("Fuse", [*make_fuse_arguments(machine, FRAME_COUNT), *roms, "--auto-load", str(image)])
    if machine in ST_MODELS and (tos := os.environ.get("WICK_TOS")):
        yield TimedCommand("Hatari", [*make_hatari_arguments(machine, FRAME_COUNT, tos, ST_RAM_MIB), str(image)])


def make_release_case(image: Path, machine: str) -> Case:
    settings = {"machine": machine, **({"ram": f"{ST_RAM_MIB}M"} if machine in ST_MODELS else {})}
    run = ["wick", "run", str(image), f"--frames={FRAME_COUNT}",
           *(f"--{key}={value}" for key, value in settings.items())]
    header = "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n"
                     for key, value in {"program": str(image), **settings}.items())
    commands = [TimedCommand("wick", run)]
    for key, extension in [("every_frame", "frames"), ("sound", "sound")]:
        test_file = Path(f"{key}.wick.toml")
        test_file.write_text(f'{header}[[test]]\nframes = {FRAME_COUNT}\n{key} = "release.{extension}"\n')
        test = ["wick", "test", str(test_file)]
        # A silent program has no sound to check.
        if "[silent-sound-file]" not in run_command([*test, "--update"], allowed_statuses=(0, 1)):
            commands.append(TimedCommand(key, test))
    # Most releases have findings. They set the exit status to 1, but do not end the run.
    commands.append(TimedCommand("--check", [*run, "--check"], allowed_statuses=(0, 1)))
    return Case(f"{image.name}, {machine}", [*commands, *generate_peer_commands(image, machine)])


def generate_cases(_: int) -> Iterator[Case]:
    directory = os.environ.get("WICK_RELEASES")
    images = [(image, machine) for machine in (*SPECTRUM_MODELS, *ST_MODELS) if directory
              for image in sorted(Path(directory, machine).glob("*.*"))]
    if not images:
        print("| Skipped: WICK_RELEASES is not the absolute path of a directory of images | | | | |")
    for image, machine in images:
        yield make_release_case(image, machine)
