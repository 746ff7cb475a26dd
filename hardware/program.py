"""A program under construction: a method per mnemonic, which checks and appends an instruction."""

from collections.abc import Callable, Sequence
from functools import partial

from kemrank.hardware.isa import (
    COUNT_BITS,
    SLOTS,
    WIDTHS,
    WORD_BYTES,
    Hash,
    Instruction,
    Opcode,
    SourceError,
    Unit,
)
from kemrank.hardware.storage import Form, Memory, Span, Storage

_SHAKE128_WORDS = 16
_DIGEST_BYTES = {Hash.SHA3_256: 32, Hash.SHA3_512: 64, Hash.SHAKE128: 64, Hash.SHAKE256: 64}
_COPY, _SELECT, _VERIFY = range(3)


def _expect(span: Span, memory: Memory, length: int | None = None) -> Span:
    if not isinstance(span, Span) or span.memory != memory:
        raise SourceError(f"{getattr(span, 'name', span)} was not declared with `{memory}`")
    if length is not None and len(span) != length:
        raise SourceError(f"this part of {span.name} has length {len(span)}, not {length}")
    return span


def _one_of(name: str, value: object, choices: Sequence[int]) -> None:
    if not isinstance(value, int) or value not in choices:
        raise SourceError(f"{name} must be one of {', '.join(map(str, choices))}")


class Program:
    """Runs as if in the order given. Each unit gets its own instructions, with their waits."""

    def __init__(self) -> None:
        self.storage = Storage()
        self.streams: dict[Unit, list[Instruction]] = {unit: [] for unit in Unit}
        self.source = ""
        """The statement that is being assembled."""
        self.ended = False
        self._message: tuple[Hash, int] | None = None
        """The function and the words so far, between `absorb` and `finish`."""
        self._unread: Instruction | None = None
        self.mnemonics: dict[str, Callable[..., None]] = {
            "takes": self._takes,
            "absorb": partial(self._hash, Opcode.ABSORB),
            "finish": partial(self._hash, Opcode.FINISH),
            "digest": self._digest,
            "uniform": self._uniform,
            "noise": self._noise,
            "unpack": partial(self._unpack, False),
            "unpack.check": partial(self._unpack, True),
            "ntt": partial(self._ntt, False),
            "ntt.twin": partial(self._ntt, True),
            "dot": partial(self._dot, False),
            "dot.add": partial(self._dot, True),
            "intt.add": partial(self._update, Opcode.INTT, False),
            "intt.sub": partial(self._update, Opcode.INTT, True),
            "add": partial(self._update, Opcode.ADD, True),
            "emit": self._emit,
            "pack": partial(self._pack, False),
            "compare": partial(self._pack, True),
            "copy": partial(self._move, _COPY),
            "select": partial(self._move, _SELECT),
            "verify": partial(self._move, _VERIFY),
            "gives": self._gives,
        }

    def _append(
        self,
        unit: Unit,
        opcode: Opcode,
        reads: Sequence[Span],
        writes: Sequence[Span],
        form: Form = "plain",
        **operands: int,
    ) -> Instruction:
        stream = self.streams[unit]
        me = {unit: len(stream) + 1}
        if me[unit] >= 1 << COUNT_BITS:
            raise SourceError(f"the {unit.name.lower()} unit has over {len(stream)} instructions")
        earlier = [each for span in reads for each in self.storage.read(span, me)]
        earlier += [each for span in writes for each in self.storage.write(span, me, form)]
        waits = {u: max((e.get(u, 0) for e in earlier), default=0) for u in Unit if u != unit}
        stream.append(Instruction(unit, opcode, operands, waits, self.source))
        stream[-1].encode()
        return stream[-1]

    def _takes(self, *inputs: Span) -> None:
        for span in inputs:
            self.storage.write(_expect(span, "bytes"), {}, "plain")

    def _gives(self, *outputs: Span) -> None:
        """The host may read them, so every word must have been written."""
        if self._message or self._unread:
            raise SourceError("the last hash is never read")
        words = [word for span in outputs for word in _expect(span, "bytes").units]
        if not words or words != list(range(words[0], words[-1] + 1)):
            raise SourceError("the outputs must follow each other in memory")
        for span in outputs:
            self.storage.forms(span)
        totals = {unit: len(stream) for unit, stream in self.streams.items()}
        for unit, stream in self.streams.items():
            window = {"first": words[0], "end": words[-1] + 1} if unit == Unit.PACK else {}
            waits = {other: count for other, count in totals.items() if other != unit}
            stream.append(Instruction(unit, Opcode.END, window, waits, self.source))
        self.ended = True

    def _hash(self, opcode: Opcode, function: Hash, data: Span, *suffix: int) -> None:
        if not isinstance(function, Hash):
            raise SourceError("the first operand must name a hash function")
        if self._unread:  # Else the units could wait for each other for ever.
            raise SourceError("the hash before this one has not been read")
        begun, before = self._message or (function, 0)
        words = len(_expect(data, "bytes").units)
        if begun != function:
            raise SourceError(f"this message began as {begun.name.lower()}")
        if function == Hash.SHAKE128 and before + words > _SHAKE128_WORDS:
            raise SourceError(f"shake128 takes at most {_SHAKE128_WORDS * WORD_BYTES} bytes")
        if len(suffix) > (2 if opcode == Opcode.FINISH else 0):
            raise SourceError("only `finish` takes further bytes, and at most two")
        for byte in suffix:
            _one_of("a further byte", byte, range(16))
        operands = {"address": data.address, "words": words, "hash": function}
        operands |= {"suffix": len(suffix), **dict(zip(("first", "second"), suffix, strict=False))}
        instruction = self._append(Unit.HASH, opcode, [data], [], "plain", **operands)
        if opcode == Opcode.FINISH:
            self._message, self._unread = None, instruction
        else:
            self._message = function, before + words

    def _squeeze(self, length: int | None, *allowed: Hash) -> None:
        """Tells the latest `finish` how many blocks its reader wants, if that is known."""
        if not self._unread:
            raise SourceError("no `finish` comes before this")
        function = Hash(self._unread.operands["hash"])
        if function not in allowed:
            raise SourceError(f"{function.name.lower()} does not give enough bytes for this")
        self._unread.operands["blocks"] = -(-(length or 0) // function.rate)
        self._unread = None

    def _digest(self, target: Span) -> None:
        length = len(_expect(target, "bytes"))
        self._squeeze(length, *(each for each, most in _DIGEST_BYTES.items() if length <= most))
        width = len(target.units)
        self._append(Unit.UNPACK, Opcode.DIGEST, [], [target], address=target.address, width=width)

    def _uniform(self, target: Span) -> None:
        self._squeeze(None, Hash.SHAKE128, Hash.SHAKE256)
        slot = _expect(target, "input", 1).address
        self._append(Unit.UNPACK, Opcode.UNIFORM, [], [target], slot=slot, width=12)

    def _noise(self, target: Span, eta: int) -> None:
        _one_of("eta", eta, (2, 3))
        self._squeeze(64 * eta, Hash.SHAKE128, Hash.SHAKE256)
        slot = _expect(target, "input", 1).address
        self._append(Unit.UNPACK, Opcode.NOISE, [], [target], slot=slot, width=2 * eta)

    def _unpack(self, check: bool, target: Span, data: Span, width: int) -> None:
        _one_of("the width", width, (12,) if check else WIDTHS)
        self._append(
            Unit.UNPACK,
            Opcode.UNPACK,
            [data],
            [target],
            "unreduced" if width == 12 and not check else "plain",
            slot=_expect(target, "input", 1).address,
            address=_expect(data, "bytes", 32 * width).address,
            width=width,
            option=check,
        )

    def _compute(
        self,
        opcode: Opcode,
        work: Span,
        reads: list[Span],
        to: Span | None,
        form: Form = "plain",
        **operands: int,
    ) -> None:
        operands["work"] = _expect(work, "work", 1).address
        if to is not None:
            operands |= {"emit": 1, "output": _expect(to, "output", 1).address}
        writes = [work] if to is None else [work, to]
        self._append(Unit.ARITHMETIC, opcode, reads, writes, form, **operands)

    def _reduced(self, source: Span) -> int:
        if "unreduced" in self.storage.forms(_expect(source, "input", 1)):
            raise SourceError(f"{source.name} may exceed q, which only `dot` allows")
        return source.address

    def _ntt(self, twin: bool, work: Span, source: Span) -> None:
        form: Form = "twinned" if twin else "plain"
        slot = self._reduced(source)
        self._compute(Opcode.NTT, work, [source], None, form, input=slot, option=twin)

    def _dot(
        self, add: bool, work: Span, row: Span, vector: Span, *, to: Span | None = None
    ) -> None:
        _one_of("the number of terms", len(_expect(row, "input")), (1, 2, 3, 4))
        if self.storage.forms(_expect(vector, "work", len(row))) != {"twinned"}:
            raise SourceError(f"{vector.name} does not come from `ntt.twin`")
        if (_expect(work, "work", 1).address - vector.address) % SLOTS < len(vector):
            raise SourceError(f"{work.name} shares a slot with {vector.name}")
        reads = [row, vector, work] if add else [row, vector]
        operands = {"input": row.address, "vector": vector.address, "last": len(row) - 1}
        self._compute(Opcode.DOT, work, reads, to, "plain", option=add, **operands)

    def _update(
        self, opcode: Opcode, option: bool, work: Span, source: Span, *, to: Span | None = None
    ) -> None:
        self._compute(opcode, work, [work, source], to, input=self._reduced(source), option=option)

    def _emit(self, work: Span, *, to: Span) -> None:
        (form,) = self.storage.forms(_expect(work, "work", 1))
        self._compute(Opcode.ADD, work, [work], to, form)

    def _pack(self, compare: bool, data: Span, source: Span, width: int) -> None:
        _one_of("the width", width, WIDTHS)
        self._append(
            Unit.PACK,
            Opcode.PACK,
            [source, data] if compare else [source],
            [] if compare else [data],
            address=_expect(data, "bytes", 32 * width).address,
            slot=_expect(source, "output", 1).address,
            width=width,
            option=compare,
        )

    def _move(self, kind: int, target: Span, source: Span) -> None:
        _expect(source, "bytes", len(_expect(target, "bytes")))
        if set(target.units) & set(source.units):
            raise SourceError(f"{target.name} overlaps {source.name}")
        self._append(
            Unit.PACK,
            Opcode.MOVE,
            [source] if kind == _COPY else [source, target],
            [] if kind == _VERIFY else [target],
            target=target.address,
            source=source.address,
            further=len(target.units) - 1,
            kind=kind,
        )
