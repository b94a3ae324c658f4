"""Compares wick's machines with other emulators, on programs that count their own main loop iterations."""
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from benchmarks.timing import Case, TimedCommand, run_command

SPECTRUM_FRAME, ST_FRAME = 69_888, 160_256
HATARI_TEXT = 0x1100  # where Hatari loads a program when it has no TOS
# A bare core has no contention or bus alignment, so it completes more iterations in the same number of cycles.
BARE_TOLERANCE = 0.15


def make_wick_command(program: str, length: int, order: Literal["little", "big"], frames: int) -> TimedCommand:
    def read_iteration_count(output: str) -> int:
        return int.from_bytes(bytes.fromhex(json.loads(output)["peek"][0]), order)

    command = f"wick run {program} --frames {frames} --peek iteration_count:{length} --json"
    return TimedCommand("wick", command.split(), read_iteration_count)


def make_fuse_arguments(machine: str, frames: int, final_commands: str = "") -> list[str]:
    """`final_commands` are debugger commands to run after the last frame, each with its newline."""
    script = f"break time 0 if spectrum:frames >= {frames}\ncommands 1\n{final_commands}exit 0\nend"
    return ["fuse", "--no-sound", "--speed", "1000000", "--machine", machine.removesuffix("k"),
            "--debugger-command", script]


def make_hatari_arguments(machine: str, frames: int, tos: str = "none", ram_mib: int = 1) -> list[str]:
    return [*(f"hatari --machine {machine} --memsize {ram_mib} --cpu-exact on --compatible on --sound off "
              "--fast-forward on --fast-boot on --disable-video on --confirm-quit off --alert-level fatal "
              f"--run-vbls {frames}").split(), "--tos", tos]


def make_spectrum_case() -> Case:
    frames = 30_000
    run_command("wick asm mix.asm -o mix-z80.bin -o mix.sna".split())
    start = 0x8000
    counter = start + Path("mix-z80.bin").stat().st_size - 2
    fuse = [*make_fuse_arguments("48k", frames, f"print [{counter}] + 256 * [{counter + 1}]\n"),
            "--rom-48", "/usr/share/spectrum-roms/opense.rom", "mix.sna"]
    bare = f"bare-z80 mix-z80.bin {start} {frames * SPECTRUM_FRAME} {counter}"
    return Case(f"48K Spectrum, {frames:,} frames", [
        make_wick_command("mix.asm", 2, "little", frames),
        TimedCommand("redcode/Z80, bare core", bare.split(), int, BARE_TOLERANCE),
        TimedCommand("Fuse", fuse, lambda output: int(re.findall(r"^0x\w+", output, re.M)[-1], 16), 0.001),
    ])


def get_st_counter_address(image: str) -> int:
    return HATARI_TEXT + Path(image).stat().st_size - 4096 - 4


def make_hatari_command(source: str, machine: str, frames: int, tolerance: float) -> TimedCommand:
    """`source` may be followed by assembler options."""
    run_command(f"wick asm {source} -o TIMED.PRG -o timed.bin".split())
    hatari = make_hatari_arguments(machine, frames)

    def read_iteration_count(_: str) -> int:
        """Reads the counter in a separate run, because a breakpoint slows Hatari down."""
        Path("go.ini").write_text(f"b VBL={frames - 1} :trace :quiet :file end.ini\n")
        Path("end.ini").write_text(f"savebin count.bin {get_st_counter_address('timed.bin')} 4\nquit 0\n")
        run_command([*hatari, "--parse", "go.ini", "TIMED.PRG"])
        return int.from_bytes(Path("count.bin").read_bytes(), "big")

    return TimedCommand("Hatari", [*hatari, "TIMED.PRG"], read_iteration_count, tolerance)


def make_st_case() -> Case:
    frames = 6_000
    # Without TOS, Hatari starts at 60 Hz and has no handler for the vertical blank.
    prologue = ["clr.l -(sp)", "move.w #$20,-(sp)", "trap #1", "move.w #$2700,sr", "move.b #2,$ffff820a.w"]
    Path("quiet.s").write_text("".join(f"\t{line}\n" for line in [*prologue, 'include "mix.s"']))
    run_command("wick asm mix.s -o mix-68000.bin".split())
    bare = f"bare-68000 mix-68000.bin {HATARI_TEXT} {frames * ST_FRAME} {get_st_counter_address('mix-68000.bin')}"
    return Case(f"ST, {frames:,} frames", [
        make_wick_command("quiet.s", 4, "big", frames),
        TimedCommand("Musashi, bare core", bare.split(), int, BARE_TOLERANCE),
        make_hatari_command("quiet.s", "st", frames, 0.002),
    ])


def generate_slow_st_cases() -> Iterator[Case]:
    frames = 1_500
    for title, source in [("Timer A at 20 kHz", "interrupts.s"), ("HBL on each line", "interrupts.s -D HBL=1"),
                          ("A shared blit, polled", "shared_blit.s"),
                          ("A shared blit, restarted", "shared_blit.s -D RESTART=1")]:
        yield Case(f"{title}, {frames:,} frames", [
            make_wick_command(f"{source} --machine ste", 4, "big", frames),
            make_hatari_command(source, "ste", frames, 0.01),
        ])


def generate_cases(_: int) -> Iterator[Case]:
    yield make_spectrum_case()
    yield make_st_case()
    yield from generate_slow_st_cases()
