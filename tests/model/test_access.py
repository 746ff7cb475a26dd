"""The addresses that the model works out are those that the emulator touches."""

import subprocess

from unicorn import UC_HOOK_CODE, UC_HOOK_MEM_READ, UC_HOOK_MEM_WRITE

from kemrank.model.access import SIGNED, UNSIGNED, access_of
from kemrank.model.emulator import HEAP, Cpu, Memory
from kemrank.model.image import Image
from kemrank.model.pipeline import instruction_at

FORMS = """
ldr x4, [x0]; ldr w4, [x0, #12]; ldrb w4, [x0, x1]; ldrsh x4, [x0, x1, lsl #1]; ldrsw x4, [x0, #4]
ldur q0, [x0, #-3]; sturh w4, [x0, #-1]; strb wzr, [x0, w2, sxtw]; str d0, [x0, w1, uxtw #3]
ldr h0, [x0, #2]!; str s0, [x0], #14; ldp x4, x5, [x0, #-16]; stp q0, q1, [sp, #-32]!
ldp d0, d1, [sp], #32; ldpsw x4, x5, [x0]; stnp w4, wzr, [x0]; ldr q0, first; ldr w4, last
ld1 {v0.8h-v3.8h}, [x0]; st1 {v0.8b}, [x0]; ld3 {v0.16b-v2.16b}, [x0], #48; ld1r {v0.4s}, [x0]
ld2r {v0.8h, v1.8h}, [x0]; st2 {v0.h, v1.h}[3], [x0]; ld1 {v0.d}[1], [x0], x3; ldar w4, [x0]
"""


def test_every_form_of_access(a72, tmp_path):
    source = f".global _start\nfirst: .octa 0\n_start: {FORMS}\nret\nlast: .word 0\n"
    (tmp_path / "a.s").write_text(source)
    link = [*a72.builder.toolchain.cc, "-static", "-nostdlib", "a.s", "-o", "a"]
    subprocess.run(link, cwd=tmp_path, check=True)
    image = Image(tmp_path / "a")
    cpu, expected, touched = Cpu(Memory(image, 0)), [], []

    def before(uc, pc, size, _):
        op = instruction_at(image, (pc - image.code_base) // 4)
        access = access_of(op)
        base, index = (uc.reg_read(each) if each else 0 for each in (access.base, access.indexer))
        low = index % 2**32
        index = {UNSIGNED: low, SIGNED: (low ^ 2**31) - 2**31}.get(access.extend, index)
        start = base + access.offset + (index << access.shift)
        expected.append((op.text, set(range(start, start + access.bytes))))
        touched.append((op.text, set()))

    def on_access(uc, kind, address, size, value, _):
        touched[-1][1].update(range(address, address + size))

    cpu.uc.hook_add(UC_HOOK_CODE, before)
    cpu.uc.hook_add(UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE, on_access)
    cpu.call("_start", HEAP + 4096, 5, 2**32 - 7, 16)
    assert len(touched) == 27
    assert expected == touched
