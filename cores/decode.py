"""Sorts AArch64 instructions into timing classes and finds the registers they use."""

import re
from dataclasses import dataclass, field

FLAGS, STACK, FIRST_VECTOR = 33, 32, 40
PLAIN, LOAD, STORE, JUMP, BRANCH = range(5)

# A vector instruction that is not listed is a `valu`.
_VECTOR_MNEMONICS = {
    "valu_saturating": "sqadd uqadd sqsub uqsub suqadd usqadd sqabs sqneg addhn subhn raddhn "
    "rsubhn",
    "valu_absolute": "abs sabd uabd sabdl uabdl",
    "valu_count": "cls clz cnt",
    "vadd_pairs": "saddlp uaddlp",
    "vmul": "mul mla mls sqdmulh sqrdmulh pmul",
    "vmul_rdm": "sqrdmlah sqrdmlsh",
    "vmull": "smull umull smlal umlal smlsl umlsl",
    "vmull_doubling": "sqdmull sqdmlal sqdmlsl",
    "vmull_carryless": "pmull",
    "vdot": "sdot udot",
    "vshift": "shl sshr ushr ushll sshll shll sxtl uxtl",
    "vshift_narrow": "shrn",
    "vshift_round": "srshr urshr rshrn sqshrn uqshrn sqrshrn uqrshrn sqshrun sqrshrun sqshl uqshl "
    "sqshlu sqxtn uqxtn sqxtun ssra usra srsra ursra sadalp uadalp saba uaba sabal uabal",
    "vshift_insert": "sli sri",
    "vshift_register": "sshl ushl",
    "vshift_register_round": "srshl urshl sqrshl uqrshl",
    "vselect": "bsl bit bif",
    "vreduce": "addv uaddlv saddlv smaxv sminv umaxv uminv",
    "vtable": "tbl tbx",
    "sha3": "eor3 rax1 xar bcax",
    "aes": "aese aesd",
    "aes_mix": "aesmc aesimc",
    "sha256": "sha256h",
    "sha256_schedule": "sha256su0",
    "sha256_schedule_late": "sha256su1",
    "sha512": "sha512h",
    "sha512_schedule": "sha512su0 sha512su1",
}
VECTOR_CLASS = {name: cls for cls, names in _VECTOR_MNEMONICS.items() for name in names.split()}
_OTHER_CLASSES = """nop system branch alu flags move shifted shifted_simple bitfield mul mul64
    mul_high div load load_pair load_vector load_lane load_interleaved load_interleaved_simple store
    store_pair store_vector store_lane store_interleaved zero_line valu vmove vmul_lane pmull64
    vtable_half vtable_extend to_scalar to_vector aes_mix_fused pc_relative"""
CLASSES = frozenset([*_VECTOR_MNEMONICS, *_OTHER_CLASSES.split()])
CLASS_FEATURES = {
    "vmul_rdm": "asimdrdm",
    "vdot": "asimddp",
    "pmull64": "pmull",
    "sha3": "sha3",
    "aes": "aes",
    "aes_mix": "aes",
    "aes_mix_fused": "aes",
    "sha256": "sha2",
    "sha256_schedule": "sha2",
    "sha256_schedule_late": "sha2",
    "sha512": "sha512",
    "sha512_schedule": "sha512",
}

ACCUMULATES = re.compile(
    r"(ml[as]|[su]ml[as]l2?|sqdml[as]l2?|sqrdml[as]h|[su]r?sra|[su]adalp|[su]abal?2?|[su]dot"
    r"|sha[25].*)$"
)
WIDE = re.compile(r"\bq\d|\.(16b|8h|4s|2d|1q)")
WRITES_HIGH_HALF = re.compile(r".*(xtu?n|shru?n|hn)2$")
READS_RESULT = re.compile(r"(sli|sri|bsl|bit|bif|tbx|ins|movk|bfi|bfxil|bfm|bfc|aes[ed])$")
ONLY_FLAGS = {"cmp", "cmn", "tst", "ccmp", "ccmn", "fcmp"}
READS_FLAGS = re.compile(r"(cs|cin|cneg|ccm|adc|sbc|ngc|fcsel|b\.)")
SETS_FLAGS = {"adds", "subs", "ands", "bics", "adcs", "sbcs", "negs"} | ONLY_FLAGS
FUSES_WITH = {"aesmc": "aese ", "aesimc": "aesd "}
LOGICAL = {"and", "bic", "eor", "eon", "orr", "orn", "mvn"}


@dataclass(eq=False)
class Instruction:
    """Registers are numbered from 1, so that 0 can mean none."""

    text: str
    cls: str = ""
    kind: int = PLAIN
    sources: list[int] = field(default_factory=list)
    results: list[int] = field(default_factory=list)
    accumulator: int = 0
    writeback: int = 0
    quads: int = 0  # its size: the 128-bit registers moved, looked up, or (0 or 1) operated on
    wide_results: int = 0  # 128-bit registers written

    @property
    def feature(self) -> str | None:
        """The optional CPU feature that it needs."""
        return "sha1" if self.text.startswith("sha1") else CLASS_FEATURES.get(self.cls)


def registers(text: str) -> list[int]:
    found = re.findall(r"\b(?:([xwvqdshb])(\d+)|w?(sp))\b", text)
    return [
        STACK if sp else int(n) + (1 if bank in "xw" else FIRST_VECTOR) for bank, n, sp in found
    ]


def _spell_out(span: re.Match[str]) -> str:
    first, shape, last = int(span[1]), span[2], int(span[3])
    return ", ".join(f"v{(first + i) % 32}{shape}" for i in range((last - first) % 32 + 1))


def decode(text: str, before: str = "") -> Instruction:
    """`before` is the preceding instruction, with which this one may fuse."""
    op = Instruction(" ".join(text.split()))
    mnemonic, _, operands = op.text.partition(" ")
    operands = re.sub(r"v(\d+)(\.\w+) ?- ?v(\d+)\.\w+", _spell_out, operands)
    if mnemonic in ("b", "bl", "br", "blr", "ret"):
        op.cls, op.kind, op.sources = "branch", JUMP, registers(operands)
    elif mnemonic.startswith(("b.", "cbz", "cbnz", "tbz", "tbnz")):
        op.cls, op.kind, op.sources = "branch", BRANCH, registers(operands) or [FLAGS]
    elif mnemonic.startswith(("nop", "hint", "bti", "pac", "aut", "xpac")):
        op.cls = "nop"
    elif mnemonic.startswith("prf"):
        op.cls, op.sources = "load", registers(operands)
    elif mnemonic == "dc" and operands.startswith("zva"):
        op.cls, op.kind, op.sources = "zero_line", STORE, registers(operands)
    elif mnemonic in ("msr", "dc", "ic", "dmb", "dsb", "isb", "svc", "sys", "sb", "fdiv", "fsqrt"):
        op.cls, op.sources = "system", registers(operands)
    elif mnemonic.startswith(("ld", "st")):
        _decode_memory(op, mnemonic, operands)
    else:
        _decode_arithmetic(op, mnemonic, operands)
    if op.cls == "aes_mix" and before.startswith(FUSES_WITH[mnemonic]):
        in_place = op.results == op.sources == registers(before)[:1]
        op.cls = "aes_mix_fused" if in_place else op.cls
    return op


def _decode_memory(op: Instruction, mnemonic: str, operands: str) -> None:
    match = re.search(r"\[(x\d+|sp)", operands)
    split = match.start() if match else len(operands)
    data, address = operands[:split], operands[split:]
    moved, loading = registers(data), mnemonic.startswith("ld")
    op.kind, op.sources = LOAD if loading else STORE, registers(address)
    if "!" in address or "]," in address:
        op.writeback = op.sources[0]
    one_lane, wide = "}[" in data, WIDE.search(data)
    if loading:
        op.results = moved
        op.wide_results = len(moved) if wide or one_lane else 0
    if one_lane or not loading:
        op.sources += moved
    if not any(r >= FIRST_VECTOR for r in moved):
        shape = "_pair" if mnemonic.startswith(("ldp", "stp", "ldnp", "stnp")) else ""
    elif one_lane or mnemonic.endswith(("1r", "2r", "3r", "4r")):
        shape, op.quads = "_lane", len(moved)
    else:
        shape = "_interleaved" if mnemonic[2] in "234" else "_vector"
        if loading and shape == "_interleaved" and (".2d" in data or not wide):
            shape += "_simple"
        op.quads = len(moved) if wide else len(moved) // 2
    op.cls = ("load" if loading else "store") + shape


def _decode_arithmetic(op: Instruction, mnemonic: str, operands: str) -> None:
    target, _, rest = operands.partition(",")
    if mnemonic in ONLY_FLAGS:
        target, rest = "", operands
    op.sources, op.results = registers(rest), registers(target)
    high_half = WRITES_HIGH_HALF.match(mnemonic)
    op.wide_results = int(bool(WIDE.search(target)) and not high_half)
    if any(r >= FIRST_VECTOR for r in op.sources + op.results):
        _classify_vector(op, mnemonic, operands)
    else:
        _classify_scalar(op, mnemonic, operands)
    vector_immediate = mnemonic in ("orr", "bic") and op.quads and "#" in rest
    if READS_RESULT.match(mnemonic) or high_half or "[" in target or vector_immediate:
        op.sources += op.results
    if READS_FLAGS.match(mnemonic):
        op.sources.append(FLAGS)
    if mnemonic in SETS_FLAGS:
        op.results.append(FLAGS)


def _classify_vector(op: Instruction, mnemonic: str, operands: str) -> None:
    op.quads = int(bool(WIDE.search(operands)))
    op.cls = VECTOR_CLASS.get(mnemonic) or VECTOR_CLASS.get(mnemonic.removesuffix("2"), "valu")
    if any(r < FIRST_VECTOR for r in op.results):
        op.cls = "to_scalar"
    elif any(r < FIRST_VECTOR for r in op.sources):
        op.cls = "to_vector"
    elif mnemonic == "mov" and "[" not in operands:
        op.cls = "vmove"
    elif op.cls == "vmul" and "[" in operands:
        op.cls = "vmul_lane"
    elif ".1q" in operands:
        op.cls = "pmull64"
    elif op.cls == "vtable":
        op.quads = len(op.sources) - 1
        if not op.wide_results:
            op.cls = "vtable_half"
        elif mnemonic == "tbx":
            op.cls = "vtable_extend"
    if ACCUMULATES.match(mnemonic):
        op.accumulator = op.results[0]


def _classify_scalar(op: Instruction, mnemonic: str, operands: str) -> None:
    shift = re.search(r", ?([la]s[lr]|ror|[su]xt[bhwx]) ?#?(\w*)", operands)
    if mnemonic.endswith("mulh"):
        op.cls = "mul_high"
    elif re.match(r"[su]?(mul|madd|msub|mneg)", mnemonic):
        op.cls = "mul64" if operands.startswith("x") and mnemonic.startswith("m") else "mul"
        if len(op.sources) == 3:
            op.accumulator = op.sources.pop()
    elif mnemonic.endswith("div"):
        op.cls = "div"
    elif mnemonic in ("bfi", "bfxil", "bfm", "bfc", "extr"):
        op.cls = "bitfield"
    elif mnemonic == "mov":
        op.cls = "move"
    elif mnemonic.startswith("adr"):
        op.cls = "pc_relative"
    elif shift and op.sources and "#" not in operands[: shift.start()]:
        small = shift[1] == "lsl" and shift[2] in ("1", "2", "3", "4")
        op.cls = "shifted_simple" if small or mnemonic in LOGICAL else "shifted"
    elif mnemonic in SETS_FLAGS or READS_FLAGS.match(mnemonic):
        op.cls = "flags"
    else:
        op.cls = "alu"
