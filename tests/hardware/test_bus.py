"""Back-pressure, resets, illegal instructions and forbidden accesses all leave a defined state."""

import struct
from dataclasses import replace

import pytest

from kemrank.hardware import driver, images, isa
from kemrank.hardware.interface import (
    MOST_CYCLES,
    PROGRAMS,
    RAM,
    RAM_BYTES,
    SS,
    Register,
    Status,
)
from kemrank.hardware.isa import Opcode, Unit

SET = "kyber512"
DECAPS = PROGRAMS.index((SET, "decaps"))


@pytest.fixture
def case(known):
    return known(SET)


@pytest.fixture
def bus(circuit):
    with circuit.power_on() as bus:
        yield bus


def begin(bus, case):
    driver.load(bus, SET, "decaps", case["ct"], case["sk"])
    driver.start(bus, DECAPS)


def expect_it_works(bus, case):
    outcome = driver.perform(bus, SET, "encaps", case["pk"], case["encaps_coins"])
    assert outcome.outputs == {"ct": case["ct"], "ss": case["ss"]}
    return outcome


def expect_nothing_readable(bus, first=RAM + SS, length=64):
    assert bus.transfer(source=first, length=length)[:2] == (bytes(length), length // 4)


def expect_fresh(bus):
    registers = bus.transfer(source=Register.ID, length=32)
    assert struct.unpack("<8I", registers.data) == (0x4B52_0008, *[0] * 7)
    assert bus.wait(0) is None
    expect_nothing_readable(bus)


@pytest.mark.parametrize("seed", range(2, 8))
def test_one_cycle_of_reset_overcomes_any_state_at_power_on(circuit, case, seed):
    with circuit.power_on(seed) as bus:
        expect_fresh(bus)
        expect_it_works(bus, case)


def test_the_counter_runs_from_start_to_the_interrupt(bus, case):
    begin(bus, case)
    waited = bus.wait(MOST_CYCLES)
    (counted,) = struct.unpack("<I", bus.transfer(source=Register.CYCLES, length=4).data)
    assert counted == waited + 1  # The response to the start took the other cycle.


@pytest.mark.parametrize("percent", [30, 85])
def test_back_pressure_slows_only_the_transfers(bus, case, percent):
    calm = expect_it_works(bus, case)
    bus.stall(percent)
    stalled = expect_it_works(bus, case)
    assert stalled.bus_cycles > calm.bus_cycles
    assert replace(stalled, bus_cycles=calm.bus_cycles) == calm


@pytest.mark.parametrize("percent", [0, 50])
def test_the_next_inputs_go_in_while_outputs_come_out(bus, case, percent):
    expect_it_works(bus, case)
    bus.stall(percent)
    places = driver.places(SET, "decaps")
    assert bus.transfer(places["sk"][0], case["sk"], *places["ct"])[:2] == (case["ct"], 0)
    driver.start(bus, DECAPS)
    bus.wait(MOST_CYCLES)
    assert bus.transfer(0, b"", *places["ss"]).data == case["ss"]


def test_a_reset_at_any_stage_leaves_it_as_new(bus, case):
    calm = expect_it_works(bus, case)
    for cycles in (0, 1, 5, *range(30, 2100, 171)):
        begin(bus, case)
        assert bus.wait(cycles) is None
        bus.reset()
        expect_fresh(bus)
        assert expect_it_works(bus, case) == calm


def test_a_reset_in_a_transfer_leaves_no_response_behind(bus, case):
    bus.stall(40)
    for cycles in range(1, 25):
        assert not bus.command("transfer", RAM, "ab" * 64, 15, 0, 16, cycles)["complete"]
        bus.reset()
        expect_fresh(bus)
    expect_it_works(bus, case)


def test_a_running_program_cannot_be_disturbed_or_watched(bus, case):
    begin(bus, case)
    assert driver.status(bus) == Status.BUSY
    assert bus.transfer(driver.places(SET, "decaps")["ct"][0], bytes(64)).errors == 16
    assert bus.transfer(Register.START, bytes(4)).errors == 1
    expect_nothing_readable(bus)
    bus.wait(MOST_CYCLES)
    everything = bus.transfer(source=RAM, length=RAM_BYTES)
    assert everything.data == (bytes(SS) + case["ss"]).ljust(RAM_BYTES, b"\0")
    assert everything.errors == (RAM_BYTES - 32) // 4


def test_other_accesses_fail_and_change_nothing(bus, case):
    expect_it_works(bus, case)
    assert bus.transfer(RAM + SS, bytes(4), strobes=7).errors == 1
    assert bus.transfer(Register.START, bytes(4), strobes=1).errors == 1
    assert bus.transfer(Register.START, bytes([32, 0, 0, 0])).errors == 1
    assert bus.transfer(Register.STATUS, bytes(64)).errors == 16
    expect_nothing_readable(bus, first=0x20)
    assert driver.status(bus) == Status.DONE
    assert bus.transfer(source=RAM + SS, length=32).data == case["ss"]


def test_a_refused_key_gives_nothing_and_is_forgotten(bus, known, case):
    keys = known("ml-kem-512")
    bad = b"\xff\xff" + keys["pk"][2:]
    assert driver.perform(bus, "ml-kem-512", "encaps", bad, keys["encaps_coins"]).refused
    expect_nothing_readable(bus, RAM, RAM_BYTES)
    assert not expect_it_works(bus, case).refused


def word(opcode, operands=0):
    return opcode << isa.OPCODE_SHIFT | operands


@pytest.mark.parametrize(
    ("unit", "planted"),
    [
        *((unit, word(opcode)) for unit in Unit for opcode in (0, Opcode.ENTRY, 15)),
        (Unit.HASH, word(Opcode.NTT)),
        (Unit.HASH, word(Opcode.ABSORB)),
        (Unit.UNPACK, word(Opcode.PACK, 12 << 10)),
        (Unit.UNPACK, word(Opcode.UNPACK, 7 << 10)),
        (Unit.UNPACK, word(Opcode.NOISE, 5 << 10)),
        (Unit.UNPACK, word(Opcode.DIGEST, 9 << 10)),
        (Unit.ARITHMETIC, word(Opcode.FINISH)),
        (Unit.PACK, word(Opcode.PACK)),
        (Unit.PACK, word(Opcode.MOVE, 3 << 30)),
        (Unit.PACK, word(Opcode.END, 63 << isa.OPERAND_BITS)),  # It would wait for ever.
    ],
)
def test_an_illegal_instruction_stops_the_program(circuit, sound_rom, case, unit, planted):
    rom = list(sound_rom)
    rom[(rom[DECAPS] >> isa.PC_BITS * unit) % len(rom) + 3] = planted
    with replace(circuit, images=images.images(8, rom)).power_on() as bus:
        begin(bus, case)
        waited = bus.wait(MOST_CYCLES)
        assert (waited > 2200) == (planted >> isa.OPCODE_SHIFT == Opcode.END)
        assert driver.status(bus) == Status.DONE | Status.ILLEGAL
        expect_nothing_readable(bus)
        expect_it_works(bus, case)


@pytest.fixture(scope="module")
def sound_rom():
    return images.link(images.assemble_all())


def test_a_number_without_a_program_is_illegal(bus, case):
    expect_it_works(bus, case)
    driver.start(bus, len(PROGRAMS))
    assert driver.status(bus) == Status.DONE | Status.ILLEGAL
    expect_nothing_readable(bus)
    expect_it_works(bus, case)
