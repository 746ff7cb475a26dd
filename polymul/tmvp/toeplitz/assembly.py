"""Allocates registers, and writes a kernel as a C function round one `asm` statement."""

from collections import defaultdict, deque
from collections.abc import Sequence

from toeplitz.graph import VECTOR_BYTES, Address, Graph, Node
from toeplitz.schedule import Instruction, Tuning, hide_latency

REGISTERS = 32
LANE_REGISTERS = 16  # only v0 to v15 can give a 16-bit lane to a multiplication


class Allocator:
    """Walks the instructions once, and evicts the value whose next use is furthest away.

    It keeps `slack` registers free and takes them in turn, so that instructions can later move up.
    """

    def __init__(self, nodes: Sequence[Node], slack: int) -> None:
        self.slack = slack
        self.code: list[Instruction] = []
        self.bases: dict[Address, str] = {}
        self.sizes: dict[str, int] = {}  # of what is written, in bytes
        self.free = list(reversed(range(REGISTERS)))
        self.register: dict[Node, int] = {}
        self.spilled: dict[Node, Address] = {}
        self.free_slots: deque[Address] = deque()
        self.uses: dict[Node, deque[int]] = defaultdict(deque)
        self.gives_lane: set[Node] = set()
        for place, node in reversed(list(enumerate(nodes))):
            for arg in set(node.args):
                self.uses[arg].appendleft(place)
            if ".h[" in node.text:
                self.gives_lane.add(node.args[-1])
            if node.accumulates and node in self.gives_lane:
                self.gives_lane.add(node.args[0])
        for node in nodes:
            self.place(node)

    def transfer(self, op: str, register: int, address: Address) -> None:
        """Offsets must be whole vectors, so each misalignment gets a base register of its own."""
        pointer, offset = address
        vector, misalignment = divmod(offset, VECTOR_BYTES)
        base = self.bases.setdefault(Address(pointer, misalignment), f"%{len(self.bases)}")
        text = f"{op} q{register}, [{base}, #{offset - misalignment}]"
        memory = [(pointer, vector + i) for i in range(1 + bool(misalignment))]
        if op == "ldr":
            self.code.append(Instruction(text, memory, register))
        else:
            self.code.append(Instruction(text, [register], memory[0]))
            self.sizes[pointer] = max(self.sizes.get(pointer, 0), offset + VECTOR_BYTES)

    def evict(self, limit: int, keep: Sequence[Node]) -> None:
        victims = (n for n, register in self.register.items() if register < limit and n not in keep)
        node = max(victims, key=lambda victim: self.uses[victim][0])
        if node.op != "ldr" and node not in self.spilled:
            fresh = Address("spills", self.sizes.get("spills", 0))
            self.spilled[node] = self.free_slots.popleft() if self.free_slots else fresh
            self.transfer("str", self.register[node], self.spilled[node])
        self.free.append(self.register.pop(node))

    def claim(self, node: Node, keep: Sequence[Node]) -> int:
        limit = LANE_REGISTERS if node in self.gives_lane else REGISTERS
        if len(self.free) <= self.slack:
            self.evict(REGISTERS, keep)
        if min(self.free) >= limit:
            self.evict(limit, keep)
        self.register[node] = next(register for register in self.free if register < limit)
        self.free.remove(self.register[node])
        return self.register[node]

    def retire(self, node: Node) -> None:
        self.free.append(self.register.pop(node))
        if node in self.spilled:
            self.free_slots.append(self.spilled.pop(node))

    def place(self, node: Node) -> None:
        args = list(dict.fromkeys(node.args))
        for arg in args:
            if arg not in self.register:
                self.transfer("ldr", self.claim(arg, args), arg.address or self.spilled[arg])
        inputs = [self.register[arg] for arg in node.args]
        for arg in args:
            self.uses[arg].popleft()
        dead = [arg for arg in args if not self.uses[arg]]

        if node.accumulates and node.args[0] not in dead:
            copy = self.claim(node, args)
            self.code.append(Instruction(f"mov v{copy}.16b, v{inputs[0]}.16b", inputs[:1], copy))
            inputs[0] = copy
        for arg in dead:
            self.retire(arg)
        if node.address:
            self.transfer("str", inputs[0], node.address)
            return
        if not node.accumulates:
            self.claim(node, args)
        elif node not in self.register:
            self.free.remove(inputs[0])
            self.register[node] = inputs[0]
        operands = inputs if node.accumulates else [self.register[node], *inputs]
        text = node.text.format(*(f"v{register}" for register in operands))
        self.code.append(Instruction(text, inputs, self.register[node]))


def c_function(
    name: str, parameters: Sequence[str], graph: Graph, nodes: Sequence[Node], tuning: Tuning
) -> str:
    """Pointers that the code writes to, other than parameters, become local arrays."""
    allocator = Allocator(nodes, tuning.slack)
    code = hide_latency(allocator.code, tuning.pipeline) if tuning.pipeline else allocator.code
    written, used = allocator.sizes, {base.pointer for base in allocator.bases}

    lines = [
        f"KR_ALIGNED uint8_t {p}[{size}];" for p, size in written.items() if p not in parameters
    ]
    if data := b"".join(graph.constants):
        size = len(data) + -len(data) % VECTOR_BYTES
        values = ", ".join(map(str, data))
        lines.append(f"static const _Alignas(16) uint8_t constants[{size}] = {{{values}}};")
    operands = [f'"r"((const uint8_t *){p} + {offset})' for p, offset in allocator.bases]
    lines += [
        *(f"(void){pointer};" for pointer in parameters if pointer not in used),
        "__asm__ volatile(",
        *(f'    "{instruction.text}\\n"' for instruction in code),
        "    :",
        "    : " + ", ".join(operands),
        '    : "memory", ' + ", ".join(f'"v{register}"' for register in range(REGISTERS)) + ");",
    ]
    declared = ", ".join(f"{'' if p in written else 'const '}void *{p}" for p in parameters)
    body = "".join(f"    {line}\n" for line in lines)
    return f"KR_INLINE void {name}({declared})\n{{\n{body}}}\n"
