"""The host's part of an operation: it copies bytes in, starts a program, and copies bytes out."""

import struct
from dataclasses import dataclass

from kemrank.hardware import interface
from kemrank.hardware.interface import PROGRAMS, RAM, SEED_BYTES, SETS, Register, Status
from kemrank.hardware.isa import Unit
from kemrank.hardware.simulator import Bus, CircuitError

INPUTS = {"keygen": ("coins",), "encaps": ("pk", "coins"), "decaps": ("ct", "sk")}
_OUTPUTS = {"keygen": ("sk",), "encaps": ("ct", "ss"), "decaps": ("ss",)}


@dataclass(frozen=True)
class Outcome:
    refused: bool
    outputs: dict[str, bytes]
    """As the bus gave them, which after a refusal is zeros."""
    cycles: int
    """From the write that starts the program to the interrupt."""
    busy: dict[Unit, int]
    words_written: int
    words_read: int
    bus_cycles: int
    """Those that the inputs and outputs took, which are not among `cycles`."""


def places(name: str, operation: str) -> dict[str, tuple[int, int]]:
    """The bus address and length of each input and output."""
    sizes = SETS[name]
    return {
        "coins": (RAM + interface.COINS, SEED_BYTES * (2 if operation == "keygen" else 1)),
        "ss": (RAM + interface.SS, SEED_BYTES),
        "ct": (RAM + interface.CT, sizes.ct_bytes),
        "sk": (RAM + interface.SK, sizes.sk_bytes),
        "pk": (RAM + interface.PK, sizes.pk_bytes),
    }


def status(bus: Bus) -> Status:
    return Status(int.from_bytes(bus.transfer(source=Register.STATUS, length=4).data, "little"))


def start(bus: Bus, number: int) -> None:
    if bus.transfer(Register.START, number.to_bytes(4, "little")).errors:
        raise CircuitError("could not start its program")


def load(bus: Bus, name: str, operation: str, *inputs: bytes) -> int:
    """Writes the inputs, and returns the cycles that this took."""
    cycles = 0
    for field, data in zip(INPUTS[operation], inputs, strict=True):
        address, length = places(name, operation)[field]
        if len(data) != length:
            raise CircuitError(f"needs {length} bytes of {field}, not {len(data)}")
        sent = bus.transfer(address, data)
        if sent.errors:
            raise CircuitError(f"could not write {field}")
        cycles += sent.cycles
    return cycles


def perform(bus: Bus, name: str, operation: str, *inputs: bytes) -> Outcome:
    bus_cycles = load(bus, name, operation, *inputs)
    start(bus, PROGRAMS.index((name, operation)))
    if bus.wait(interface.MOST_CYCLES) is None:
        raise CircuitError("never finished")
    if (ending := status(bus)) not in (Status.DONE, Status.DONE | Status.REFUSED):
        raise CircuitError(f"ended with the status {ending.name}")
    refused = Status.REFUSED in ending
    cycles, *busy = struct.unpack("<5I", bus.transfer(source=Register.CYCLES, length=20).data)

    outputs = {}
    for field in _OUTPUTS[operation]:
        address, length = places(name, operation)[field]
        received = bus.transfer(source=address, length=length)
        if received.errors and not refused:
            raise CircuitError(f"could not read {field}")
        outputs[field] = received.data
        bus_cycles += received.cycles
    written, read = (sum(map(len, each)) // 4 for each in (inputs, outputs.values()))
    if operation == "keygen":
        first = interface.POLYNOMIAL_BYTES * SETS[name].k
        outputs["pk"] = outputs["sk"][first : first + SETS[name].pk_bytes]
    shares = dict(zip(Unit, busy, strict=True))
    return Outcome(refused, outputs, cycles, shares, written, read, bus_cycles)
