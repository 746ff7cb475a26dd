"""The waits that the assembler derives, and the programs that it refuses."""

import pytest

from kemrank.errors import UsageError
from kemrank.hardware import images
from kemrank.hardware.isa import Unit

H, U, A, P = Unit
PREAMBLE = "takes coins, pk\ninput a\nwork w\noutput o\nunpack a, pk[:32], 1\n"


def waits(program, unit):
    return [{u: n for u, n in each.waits.items() if n} for each in program.streams[unit]]


def test_an_instruction_waits_for_its_operands_and_for_readers_of_its_target(assembled):
    program = assembled(
        PREAMBLE + "ntt w, a\nunpack a, pk[:32], 1\nemit w -> o\npack ss, o, 1\nemit w -> o\n"
        "finish sha3_256, ss\ndigest ss\ngives ss"
    )
    assert waits(program, H) == [{P: 1}, {U: 3, A: 3, P: 1}]
    assert waits(program, U) == [{}, {A: 1}, {H: 1, P: 1}, {H: 1, A: 3, P: 1}]
    assert waits(program, A) == [{U: 1}, {}, {P: 1}, {H: 1, U: 3, P: 1}]
    assert waits(program, P) == [{A: 2}, {H: 1, U: 3, A: 3}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("jump 3", "line 6: unknown statement 'jump 3'"),
        ("ntt w", "not the operands of `ntt`"),
        ("ntt w, a -> o", "not the operands of `ntt`"),
        ("emit w", "not the operands of `emit`"),
        ("ntt a, a", "a was not declared with `work`"),
        ("ntt w, 3", "3 was not declared with `input`"),
        ("ntt w, b", "unknown name 'b'"),
        ("ntt w, a[1]", r"a\[1:2\] is not within its 1"),
        ("ntt w, a[", "cannot read"),
        ("let x = print(1)", r"cannot evaluate print\(1\)"),
        ("let x = pk + 1", "pk is not a number"),
        ("let x = 2\nfor i < 99:\n  let x = x * x", "over 32 bits"),
        ("emit w -> o", "w is read before it is written"),
        ("gives sk", "sk is read before it is written"),
        ("gives pk, coins", "must follow each other"),
        ("gives pk\ngives pk", "nothing may follow"),
        ("", "does not end with `gives`"),
        ("input b[16]\nunpack b[15], pk[:32], 1\nntt w, a", "a has lost its slot"),
        ("input b[17]", "room for 1 to 16"),
        ("bytes b[4096]", "b needs 4096"),
        ("unpack a, pk[:96], 3", "width must be one of"),
        ("unpack a, pk[:64], 1", "length 64, not 32"),
        ("unpack a, pk[4:36], 1", "not whole words"),
        ("unpack a, pk[:384], 12\nntt w, a", "may exceed q"),
        ("work x\nntt w, a\ndot x, a, w", "does not come from `ntt.twin`"),
        ("ntt.twin w, a\ndot w, a, w", "shares a slot"),
        ("noise a, 2", "no `finish` comes before"),
        ("finish sha3_256, coins\nuniform a", "does not give enough"),
        ("finish sha3_256, coins\ndigest coins", "does not give enough"),
        ("finish shake256, coins\nfinish shake256, coins", "has not been read"),
        ("finish shake256, coins\ngives pk", "never read"),
        ("absorb shake256, coins\nfinish sha3_256, coins", "began as shake256"),
        ("finish shake128, pk", "at most 128 bytes"),
        ("finish shake256, coins, 16", "further byte must be one of"),
        ("takes sk\nfinish shake256, sk", "words is 396"),
        ("copy pk[:16], pk[8:24]", "overlaps"),
        ("for i < 64:\n  ntt w, a", "line 7: the arithmetic unit has over 63"),
        ("for i < 999999999:\n  let x = i", "runs over 10000 statements"),
        ("  ntt w, a", "must follow a colon"),
        ("else:\n  ntt w, a", "unknown statement"),
        ("include test", "includes itself"),
        ("include absent", "cannot read .*absent.kasm"),
    ],
)
def test_a_faulty_program_is_refused_with_the_cause(assembled, text, message):
    with pytest.raises(UsageError, match=message):
        assembled(PREAMBLE + text)


def test_programs_that_overflow_the_rom_are_refused(assembled):
    long = assembled(PREAMBLE + "for i < 60:\n ntt w, a\n unpack a, pk[:32], 1\ngives pk")
    with pytest.raises(UsageError, match="the ROM has 2048"):
        images.link([long] * 18)


def test_the_command_lists_programs_and_writes_images(kemrank, tmp_path):
    listing = kemrank("assemble").stdout
    assert "program 17: ml-kem-1024 decaps" in listing
    assert "select ss, rejection" in listing
    assert kemrank("assemble", "--butterflies", 4, "--out", "roms").returncode == 0
    assert {path.name: path.read_text() for path in tmp_path.glob("roms/*")} == images.images(4)
    done = kemrank("assemble", "--butterflies", 5)
    assert (done.returncode, "choose from 8, 4" in done.stderr) == (2, True)
