"""Compares wick's speed with other assemblers."""
from collections.abc import Iterator
from pathlib import Path

from benchmarks import sources
from benchmarks.timing import Case, TimedCommand, run_command


def make_assembler_command(name: str, command: str, extension: str = ".bin") -> TimedCommand:
    """Returns `command` with OUT replaced by an output file, whose bytes are the result."""
    output = Path(name.split()[0] + extension)
    return TimedCommand(name, command.replace("OUT", output.name).split(), lambda _: output.read_bytes())


def make_gnu_as_command(source: str) -> TimedCommand:
    def link_object(_: str) -> bytes:
        run_command("m68k-linux-gnu-ld -Ttext=0 -e0 --oformat binary gnu.o -o gnu.bin".split())
        return Path("gnu.bin").read_bytes()

    # GNU as always converts some immediates to quick forms, so its output is up to 1% shorter.
    return TimedCommand("GNU as", f"m68k-linux-gnu-as --mri -m68000 {source} -o gnu.o".split(), link_object, 0.01)


def make_z80_case(title: str, text: str, with_pasmo: bool = True) -> Case:
    Path("z80.asm").write_text(text)
    Path("rasm.asm").write_text(sources.convert_to_rasm(text))
    return Case(title, [
        make_assembler_command("wick", "wick asm z80.asm -o OUT"),
        make_assembler_command("rasm", "rasm rasm.asm -ob OUT"),
        make_assembler_command("sjasmplus", "sjasmplus --nologo z80.asm --raw=OUT"),
        *([make_assembler_command("pasmo", "pasmo z80.asm OUT")] if with_pasmo else []),
    ])


def make_m68k_case(title: str, text: str) -> Case:
    Path("68000.s").write_text(text)
    return Case(title, [
        make_assembler_command("wick", "wick asm 68000.s -o OUT"),
        make_gnu_as_command("68000.s"),
        make_assembler_command("vasm -no-opt", "vasmm68k_mot -quiet -no-opt -Fbin 68000.s -o OUT"),
    ])


def generate_cases(seed: int) -> Iterator[Case]:
    yield make_z80_case("Z80, 38,000 lines", sources.generate_source("z80", 38_000, seed))
    yield make_z80_case("Z80 macros", sources.generate_source("z80-macros", 25_000, seed), with_pasmo=False)
    yield make_z80_case("Two lines", "\torg 32768\n\tret\n")
    yield make_m68k_case("68000, 200,000 lines", sources.generate_source("68000", 200_000, seed))
    # The output is a .prg, because versions of vasm differ in which addresses of a .bin they shorten.
    yield Case("The same, shortened", [
        make_assembler_command("wick", "wick asm --dialect vasm 68000.s -o OUT", ".prg"),
        make_assembler_command("vasm", "vasmm68k_mot -quiet -Ftos -nosym 68000.s -o OUT", ".prg"),
    ])
    yield make_m68k_case("68000 macros", sources.generate_source("68000-macros", 200_000, seed))
