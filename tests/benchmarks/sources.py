"""Generates large assembly sources from a random seed, for timing assemblers."""
from collections.abc import Callable, Iterable, Iterator
from random import Random

WORDS = "next row pixel mask buffer sprite column offset screen table wrap clear shift".split()


def generate_z80_instruction(rng: Random, current_label: str, routine_count: int) -> str:
    r, s = rng.choice("abcdehl"), rng.choice("abcdehl")
    rr, n = rng.choice(["bc", "de", "hl"]), rng.randrange(256)
    const, target = f"CONST_{rng.randrange(200)}", f"routine_{rng.randrange(routine_count)}"
    return rng.choice([
        f"ld {r},{s}", f"ld {r},{s}", f"ld {r},{n}", f"ld {r},(hl)", f"ld (hl),{r}", "ld (de),a",
        f"ld {rr},#{rng.randrange(65536):04X}", f"ld {rr},{target}+{const}*2", f"ld a,({target}+1)",
        f"inc {r}", f"dec {rr}", f"inc {rr}", f"add a,{r}", f"and %{n:08b}", f"cp {const}",
        f"add hl,{rr}", f"push {rr}", f"pop {rr}", f"ld {r},(ix+{n % 100})", f"bit {n % 8},{r}",
        f"srl {r}", "rrca", "exx", "ex de,hl", "ldi", "xor a", f"call {target}", f"jp nz,{target}",
        f"jr z,{current_label}", f"djnz {current_label}",
    ])


def generate_m68k_instruction(rng: Random, current_label: str, routine_count: int) -> str:
    d, e = f"d{rng.randrange(8)}", f"d{rng.randrange(8)}"
    a, b = f"a{rng.randrange(7)}", f"a{rng.randrange(7)}"
    z, n = rng.choice("bwl"), rng.randrange(1, 100)
    const, target = f"CONST_{rng.randrange(200)}", f"routine_{rng.randrange(routine_count)}"
    return rng.choice([
        f"move.{z} {d},{e}", f"move.{z} ({a})+,({b})+", f"move.w {n * 2}({a}),{d}", f"move.l {d},-(sp)",
        f"move.w #${rng.randrange(65536):04x},{d}", f"move.l #{target}+{const}*2,{d}", f"moveq #{n},{d}",
        f"lea {target},{a}", f"lea {current_label}(pc),{a}", f"lea {n * 160}({a}),{a}", f"add.{z} {d},{e}",
        f"addq.w #{n % 8 + 1},{d}", f"and.w #%{n:016b},{d}", f"cmp.w #{const},{d}", f"lsl.w #{n % 8 + 1},{d}",
        f"or.w {d},{n}({a},{e}.w)", f"movem.l d0-d7/a2-a5,{n * 4}({a})", f"mulu #{n},{d}", f"swap {d}",
        f"clr.{z} ({a})", f"jsr {target}", f"bne.w {current_label}", f"dbf {d},{current_label}",
    ])


def generate_routines(rng: Random, line_count: int, generate_instruction: Callable[[Random, str, int], str],
                      return_mnemonic: str) -> Iterator[str]:
    routine_count = max(1, line_count // 22)
    for i in range(200):
        yield f"CONST_{i}\tequ {rng.randrange(1, 250)}"
    for i in range(routine_count):
        yield f"; {' '.join(rng.choices(WORDS, k=6))}"
        yield f"routine_{i}:"
        for _ in range(19):
            comment = f"\t; {' '.join(rng.choices(WORDS, k=3))}" if rng.random() < 0.4 else ""
            yield f"\t{generate_instruction(rng, f'routine_{i}', routine_count)}{comment}"
        yield f"\t{return_mnemonic}"


def generate_z80_macros(rng: Random, line_count: int) -> Iterator[str]:
    yield "\tmacro plot source,row\n\tld hl,source+row*32\n\tif (row & 1) == 0\n\tld a,(hl)\n\telse"
    yield "\tld a,row*3 & 255\n\tendif\n\tld (16384+(row & 7)*256+(row & 56)*4),a\n\tendm"
    for _ in range(max(1, line_count // 3 // 64)):
        yield f"n = 0\n\trept 64\n\tplot {rng.randrange(32768, 60000)},n\nn = n+1\n\tendr"


def generate_m68k_macros(rng: Random, line_count: int) -> Iterator[str]:
    yield "row\tmacro\n\tmovem.l (a0)+,d0-d7\n\tifeq \\2&1\n\tmovem.l d0-d7,\\1+\\2*160(a1)\n\telse"
    yield "\tmove.l d0,\\1+\\2*160(a1)\n\tendc\n\tdbf d7,.next\\@\n.next\\@\n\tendm\nstart:"
    for _ in range(max(1, line_count // 3 // 128)):
        yield f"n\tset 0\n\trept 128\n\trow {rng.randrange(1, 40) * 4},n\nn\tset n+1\n\tendr"


def join_lines(lines: Iterable[str]) -> str:
    return "\n".join(lines) + "\n"


def generate_source(kind: str, line_count: int, seed: int) -> str:
    """Returns about `line_count` lines. Z80 code stays within 64 KiB up to 38,000 lines, or 25,000 with macros."""
    rng = Random(seed)
    if kind == "z80":
        return join_lines(["\torg 0", *generate_routines(rng, line_count, generate_z80_instruction, "ret")])
    if kind == "z80-macros":
        return join_lines(["\torg 0", *generate_z80_macros(rng, line_count)])
    if kind == "68000":
        return join_lines(generate_routines(rng, line_count, generate_m68k_instruction, "rts"))
    return join_lines(generate_m68k_macros(rng, line_count))


def convert_to_rasm(source: str) -> str:
    for original, replacement in [("source+", "{source}+"), ("row*", "{row}*"), ("(row", "({row}"),
                                  ("\trept", "\trepeat"), ("\tendr", "\trend"), ("\tendm", "\tmend")]:
        source = source.replace(original, replacement)
    return source
