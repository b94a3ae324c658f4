"""Times sound checks against plain runs, and WAV output against other synthesizers, on the sample tune."""
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import Case, TimedCommand, run_command

SAMPLE_DIRECTORY = Path(__file__).resolve().parents[2] / "samples" / "tune"
FRAME_COUNT = 9_000  # three minutes
SAMPLE_RATE = 44_100
# The outputs may differ in length by a peer's start-up time.
LENGTH_TOLERANCE = 0.05


def make_check_case(name: str, source: str, machine: str) -> Case:
    header = f'program = "{source}"\nmachine = "{machine}"\n[[test]]\nframes = {FRAME_COUNT}\n'
    Path(f"{source}-plain.wick.toml").write_text(f'{header}stop = "frames"\n')
    Path(f"{source}-checked.wick.toml").write_text(f'{header}sound = "{source}.sound"\n')
    run_command(["wick", "test", f"{source}-checked.wick.toml", "--update"])
    return Case(f"check {name}, {FRAME_COUNT:,} frames", [
        TimedCommand(f"wick, {kind}", ["wick", "test", f"{source}-{kind}.wick.toml"]) for kind in ("plain", "checked")])


def make_wav_command(name: str, command: str | list[str], output: str, sample_size: int) -> TimedCommand:
    arguments = command.split() if isinstance(command, str) else command
    return TimedCommand(name, arguments, lambda _: Path(output).stat().st_size // sample_size, LENGTH_TOLERANCE)


def write_ayumi_input(ym_path: Path, text_path: Path) -> None:
    """Converts the interleaved registers at the end of a .ym file to the text that ayumi_render reads."""
    registers = ym_path.read_bytes()[-4 - 16 * FRAME_COUNT:-4]
    rows = (" ".join(map(str, registers[frame::FRAME_COUNT])) for frame in range(FRAME_COUNT))
    header = f"frame_count {FRAME_COUNT}\nclock_rate 1773450\nframe_rate 50\npan_a 50\npan_b 50\npan_c 50\nvolume 50\n"
    text_path.write_text(header + "frame_data\n" + "\n".join(rows) + "\n")


def make_spectrum_wav_case() -> Case:
    wick = f"wick run tune.asm --machine 128k --frames {FRAME_COUNT} --record"
    run_command(f"{wick} tune.ym".split())
    write_ayumi_input(Path("tune.ym"), Path("tune.txt"))
    run_command("wick asm tune.asm --machine 128k -o tune.szx".split())
    # Fuse records sound only in a movie, and fmfconv's time to convert that is excluded. SDL's disk driver does not
    # wait for real time.
    rom = "/usr/share/spectrum-roms/opense.rom"
    os.environ.update(SDL_DISKAUDIODELAY="0", SDL_DISKAUDIOFILE=os.devnull, SDL_AUDIODRIVER="disk")
    fuse = ["fuse", "--machine", "128", "--rom-128-0", rom, "--rom-128-1", rom, "--sound", "--sound-freq",
            str(SAMPLE_RATE), "--movie-compr", "None", "--movie-start", "tune.fmf", "--debugger-command",
            f"break time 0 if spectrum:frames >= {FRAME_COUNT}\ncommands 1\nexit 0\nend", "tune.szx"]
    return Case(f"WAV of the AY tune, {FRAME_COUNT:,} frames", [
        make_wav_command("wick", f"{wick} wick.wav", "wick.wav", 2),
        make_wav_command("ayumi", "ayumi_render tune.txt ayumi.wav", "ayumi.wav", 8),
        make_wav_command("Fuse", fuse, "tune.fmf", 2),
    ])


def make_st_wav_case() -> Case:
    os.environ.update(SDL_AUDIODRIVER="dummy")
    # A US TOS starts at 60 Hz.
    source = Path("tune.s").read_text().replace("main_loop:", "        move.b #2,$ffff820a.w\nmain_loop:")
    Path("tune_50_hz.s").write_text(source)
    run_command("wick asm tune_50_hz.s -o TUNE.PRG".split())
    Path("hatari.cfg").write_text(f"[Sound]\nszYMCaptureFileName = {Path('hatari.wav').resolve()}\n")
    # Only a shortcut starts Hatari's recorder, so a background job sends one as soon as Hatari has made its FIFO.
    # It reads the FIFO only if it has a TOS.
    script = ("rm -f commands hatari.wav; "
              "timeout 20 sh -c 'until [ -p commands ]; do sleep 0.002; done; "
              "echo hatari-shortcut recsound >commands' & "
              f"exec hatari -c hatari.cfg --machine st --sound {SAMPLE_RATE} --fast-forward on --disable-video on "
              "--confirm-quit off --alert-level fatal --fast-boot on --tos \"$WICK_TOS\" --cmd-fifo commands "
              f"--run-vbls {FRAME_COUNT} TUNE.PRG")
    commands = [make_wav_command("wick", f"wick run TUNE.PRG --frames {FRAME_COUNT} --record st.wav", "st.wav", 2)]
    if shutil.which("hatari") and "WICK_TOS" in os.environ:
        commands.append(make_wav_command("Hatari", ["sh", "-c", script], "hatari.wav", 4))
    return Case(f"WAV of the YM tune, {FRAME_COUNT:,} frames", commands)


def generate_cases(_: int) -> Iterator[Case]:
    shutil.copytree(SAMPLE_DIRECTORY, ".", dirs_exist_ok=True)
    yield make_check_case("the AY tune", "tune.asm", "128k")
    yield make_check_case("the YM tune with a SID voice", "tune.s", "st")
    yield make_check_case("a beeper engine", "beeper.asm", "48k")
    yield make_spectrum_wav_case()
    yield make_st_wav_case()
