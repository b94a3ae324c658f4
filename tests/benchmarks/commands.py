"""Compares each wick command and option with a baseline command, and measures inputs of ten times the size."""
import shutil
from collections.abc import Iterator
from pathlib import Path
from random import Random

from benchmarks import sources
from benchmarks.timing import Case, TimedCommand, run_command

SAMPLES_DIRECTORY = Path(__file__).resolve().parents[2] / "samples"
SWEEP = """program = "multiply.{extension}"
[[test]]
name = "multiplies"
call = "multiply"
{inputs}
"""


def make_case(title: str, commands: dict[str, str]) -> Case:
    return Case(title, [TimedCommand(name, ["wick", *command.split()]) for name, command in commands.items()])


def generate_build_cases(seed: int) -> Iterator[Case]:
    Path("z80.asm").write_text(sources.generate_source("z80", 38_000, seed))
    run_command("wick asm z80.asm -o z80.bin".split())
    yield make_case("Z80, 38,000 lines", {
        "asm": "asm z80.asm -o out.bin",
        "as sjasmplus": "asm z80.asm --dialect sjasmplus -o out.bin",
        "as pasmo": "asm z80.asm --dialect pasmo -o out.bin",
        "--listing": "asm z80.asm -o out.bin --listing out.lst",
        "--sym": "asm z80.asm -o out.bin --sym out.sym",
        "disasm": "disasm z80.bin --cpu z80",
    })

    for name, lines in [("small", 200_000), ("large", 2_000_000)]:
        Path(f"{name}.s").write_text(sources.generate_source("68000", lines, seed))
    run_command("wick asm small.s -o SMALL.PRG".split())
    yield make_case("68000, 200,000 lines", {
        "asm": "asm small.s -o OUT.PRG",
        "as devpac": "asm small.s --dialect devpac -o OUT.PRG",
        "--listing": "asm small.s -o OUT.PRG --listing out.lst",
        "-c": "asm -c small.s -o out.o",
        "disasm": "disasm SMALL.PRG",
        "asm, ten times the lines": "asm large.s -o OUT.PRG",
    })

    for part in range(1000):
        labels = [f"part{part}_{i}" for i in range(20)]
        calls = (f"\txdef {label}\n{label}:\tjsr part{part * 7 % 100}_{i}" for i, label in enumerate(labels))
        Path(f"part{part}.s").write_text(sources.join_lines(["\tnop", *calls]))
        run_command(f"wick asm -c part{part}.s -o part{part}.o".split())
    yield make_case("Objects of 20 symbols", {
        f"link {count:,}": "link -o OUT.PRG " + " ".join(f"part{part}.o" for part in range(count))
        for count in (100, 1000)
    })

    Path("includes").mkdir()
    for number in range(5000):
        Path(f"includes/PART{number}.I").write_text("\tnop\n")
    for name, spelling in [("exact", "PART{}.I"), ("lower", "part{}.i")]:
        includes = (f'\tinclude "includes/{spelling.format(number)}"' for number in range(5000))
        Path(f"{name}.s").write_text(sources.join_lines(list(includes)))
    yield make_case("5,000 includes", {
        "asm": "asm exact.s -o OUT.PRG",
        "in the wrong letter case": "asm lower.s -o OUT.PRG",
    })

    Path("files").mkdir()
    for number in range(100):
        Path(f"files/FILE{number}.DAT").write_bytes(Random(seed + number).randbytes(6000))
    yield make_case("A floppy of 100 files", {
        "disk, .st": "disk -o out.st files",
        "disk, .msa": "disk -o out.msa files",
    })


def generate_run_cases() -> Iterator[Case]:
    Path("contended.asm").write_text(Path("mix.asm").read_text().replace("$8000", "$6000").replace("$C0", "$70")
                                     .replace("$C5", "$75"))
    spectrum = "mix.asm --frames 5000"
    yield make_case("Spectrum, 5,000 frames", {
        "run": f"run {spectrum}",
        **{model: f"run {spectrum} --machine {model}" for model in ("128k", "plus3", "pentagon")},
        "all in contended RAM": "run contended.asm --frames 5000",
        "self-modifying": "run patching.asm --frames 5000",
        "waiting in HALT": "run halt.asm --frames 5000",
        "--time": f"run {spectrum} --time sort",
        "profile": f"profile {spectrum}",
        "ten times the frames": "run mix.asm --frames 50000",
    })
    st = "mix.s --frames 2000"
    yield make_case("ST, 2,000 frames", {
        "run": f"run {st}",
        "ste": f"run {st} --machine ste",
        "an interrupt on every line": "run rasters.s --frames 2000",
        "the blitter": "run blitter.s --frames 2000 --machine ste",
        "waiting in STOP": "run rasters.s --frames 2000 -D WAIT=1",
        "--time": f"run {st} --time sort",
        "profile": f"profile {st}",
        "ten times the frames": "run mix.s --frames 20000",
    })
    yield make_case("200 frames to a GIF", {
        "Spectrum": "run mix.asm --frames 200 --record out.gif",
        "ST": "run rasters.s --frames 200 --record out.gif",
    })


def generate_test_cases() -> Iterator[Case]:
    for extension, first, second, result in [("asm", "h", "e", "hl"), ("s", "d0", "d1", "d2")]:
        expect = f'expect = {{ {result} = "old.{first} * old.{second}" }}'
        for name, inputs in [("one", f"set = {{ {first} = 200, {second} = 100 }}"),
                             ("all", f'for_each = {{ {first} = "0..255", {second} = "0..255" }}')]:
            text = SWEEP.format(extension=extension, inputs=f"{inputs}\n{expect}")
            Path(f"{name}-{extension}.wick.toml").write_text(text)
    yield make_case("Source to verdict, one call", {"Z80": "test one-asm.wick.toml", "68000": "test one-s.wick.toml"})
    yield make_case("A sweep of 65,536 inputs", {"Z80": "test all-asm.wick.toml", "68000": "test all-s.wick.toml"})


def make_frame_check_case(title: str, source: str, machine: str, frames: int) -> Case:
    """Compares a plain run of `source` with runs that check each frame and each access."""
    name = Path(source).stem + Path(source).suffix.replace(".", "-")
    Path(f"{name}.wick.toml").write_text(
        f'program = "{source}"\nmachine = "{machine}"\n[[test]]\nframes = {frames}\nevery_frame = "{name}.frames"\n')
    run_command(f"wick test --update {name}.wick.toml".split())
    run = f"run {source} --machine {machine} --frames {frames}"
    return make_case(f"{title}, {frames:,} frames",
                     {"run": run, "every_frame": f"test {name}.wick.toml", "--check": f"{run} --check"})


def generate_frame_check_cases() -> Iterator[Case]:
    shutil.copytree(SAMPLES_DIRECTORY, "samples")
    yield make_frame_check_case("Checks of mix.asm", "mix.asm", "48k", 5000)
    yield make_frame_check_case("Checks of the flame", "samples/flame/flame_fast.asm", "48k", 5000)
    yield make_frame_check_case("Checks of mix.s", "mix.s", "st", 2000)
    yield make_frame_check_case("Checks of raster colours", "rasters.s", "st", 2000)
    yield make_frame_check_case("Checks of the fullscreen", "samples/sprite/sprite_fullscreen.s", "st", 2000)


def generate_budget_cases() -> Iterator[Case]:
    """Each frame calls 300 short routines, each of which has a budget."""
    routines = [f"routine{index}" for index in range(300)]
    for extension, title, wait, call, jump, body in [
            ("asm", "Z80", "\torg $8000\nstart:\tei\n\thalt", "call", "jp", "ld b,{}\n\tdjnz $\n\tret"),
            ("s", "68000", "start:\tmove.w #37,-(sp)\n\ttrap #14\n\taddq.l #2,sp", "bsr", "bra",
             "moveq #{},d0\n.next:\tdbf d0,.next\n\trts")]:
        Path(f"budgets.{extension}").write_text(sources.join_lines([
            wait, *(f"\t{call} {name}" for name in routines), f"\t{jump} start",
            *(f"{name}:\t{body.format(index % 12 + 1)}" for index, name in enumerate(routines))]))
        Path(f"budgets-{extension}.wick.toml").write_text(sources.join_lines([
            f'program = "budgets.{extension}"\n[[test]]\nframes = 1000\n[test.budgets]',
            *(f"{name} = 1000" for name in routines)]))
        yield make_case(f"300 {title} routines, 1,000 frames", {
            "profile": f"profile budgets.{extension} --frames 1000",
            "300 budgets": f"test budgets-{extension}.wick.toml",
        })


def make_test_count_case(seed: int) -> Case:
    routines = (f"tested{index}:\tmove.l #{index},d0\n\trts" for index in range(300))
    Path("tested.s").write_text(sources.generate_source("68000", 50_000, seed) + sources.join_lines(list(routines)))
    for count in (1, 300):
        tests = (f'[[test]]\ncall = "tested{index}"\nexpect = {{ d0 = {index} }}' for index in range(count))
        Path(f"tests{count}.wick.toml").write_text(sources.join_lines(['program = "tested.s"', *tests]))
    return make_case("One source of 50,000 lines",
                     {"1 test": "test tests1.wick.toml", "300 tests": "test tests300.wick.toml"})


def generate_cases(seed: int) -> Iterator[Case]:
    yield from generate_build_cases(seed)
    yield from generate_run_cases()
    yield from generate_frame_check_cases()
    yield from generate_test_cases()
    yield from generate_budget_cases()
    yield make_test_count_case(seed)
