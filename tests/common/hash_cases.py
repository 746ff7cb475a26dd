"""Prints job lists for test_hash.c, with answers from hashlib and from a plain AES."""

import hashlib
import random
import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, reduce
from operator import xor

BLOCK_BYTES = {
    "keccak": {"SHA3_256": 136, "SHA3_512": 72, "SHAKE128": 168, "SHAKE256": 136},
    "nineties": {"SHA256": 64, "SHA512": 128, "AES256_CTR": 16},
}
DIGEST_BYTES = {"SHA3_256": 32, "SHA3_512": 64, "SHA256": 32, "SHA512": 64}
POOL_BYTES = 2048
MAX_JOBS = 32


def times(a: int, b: int) -> int:
    """The product in AES's field."""
    product = 0
    for bit in reversed(range(8)):
        product = (product << 1) ^ (0x11B if product & 0x80 else 0) ^ (a if b >> bit & 1 else 0)
    return product


def substituted(byte: int) -> int:
    inverse = next((x for x in range(256) if times(x, byte) == 1), 0)
    return reduce(xor, (inverse * 0x101 >> shift for shift in range(4, 9)), 0x63) & 0xFF


SBOX = bytes(map(substituted, range(256)))
DOUBLE = bytes(times(byte, 2) for byte in range(256))


@cache
def round_keys(key: bytes) -> bytes:
    expanded = bytearray(key)
    for i in range(8, 60):
        word = expanded[-4:]
        if i % 4 == 0:
            word = word.translate(SBOX)
        if i % 8 == 0:
            word = word[1:] + word[:1]
            word[0] ^= 1 << (i // 8 - 1)
        expanded += bytes(map(xor, expanded[-32:-28], word))
    return bytes(expanded)


def aes256(key: bytes, block: bytes) -> bytes:
    keys = round_keys(key)
    s = bytes(map(xor, block, keys))
    for number in range(1, 15):
        s = bytes(SBOX[s[5 * i % 16]] for i in range(16))
        if number < 14:
            columns = (s[i : i + 4] for i in range(0, 16, 4))
            s = bytes(
                DOUBLE[c[r] ^ c[r - 3]] ^ c[r - 3] ^ c[r - 2] ^ c[r - 1]
                for c in columns
                for r in range(4)
            )
        s = bytes(map(xor, s, keys[16 * number :]))
    return s


@dataclass
class Job:
    """A source is an earlier job's index, or -1 for fresh bytes of the pool."""

    function: str
    head_bytes: int
    tail_bytes: int
    out_bytes: int
    skip_bytes: int = 0
    head_source: int = -1
    tail_source: int = -1
    after: int = 0


def answer(job: Job, head: bytes, tail: bytes) -> bytes:
    end = job.skip_bytes + job.out_bytes
    if job.function == "AES256_CTR":
        counts = range(job.skip_bytes // 16, (end + 15) // 16)
        stream = b"".join(aes256(head, tail.ljust(12, b"\0") + n.to_bytes(4)) for n in counts)
        return stream[: job.out_bytes]
    if job.function in DIGEST_BYTES:
        return hashlib.new(job.function.lower(), head + tail).digest()
    shake = hashlib.shake_128 if job.function == "SHAKE128" else hashlib.shake_256
    return shake(head + tail).digest(end)[job.skip_bytes :]


def boundary_jobs(function: str, block: int) -> Iterator[Job]:
    """Every input length up to a block and a bit, and lengths round the later boundaries."""
    edges = [n * block + d for n in (1, 2, 3, 8, 9) for d in (-17, -16, -9, -8, -1, 0, 1, 8)]
    lengths = [n for n in (*range(block + 9), *edges) if n >= 0]
    if function == "AES256_CTR":
        yield from (Job(function, 32, n, 48) for n in range(13))
        yield Job(function, 32, 2, 160, 251 * block)  # the counter carries into a second byte
    else:
        out_bytes = DIGEST_BYTES.get(function, 32)
        for n in lengths:
            yield Job(function, n, 0, out_bytes)
            for head in {0, 32, block - 8, block, block + 8, n - n % 8}:
                if head < n:
                    yield Job(function, head, n - head, out_bytes)
    if function not in DIGEST_BYTES:
        yield from (Job(function, 32, 2, n, n % 3 * block) for n in lengths)
    if function.startswith("SHAKE"):  # each count of words at which a sponge can stop
        yield from (Job(function, 32, n // 8 % 8, n) for n in range(0, 2 * block + 1, 8))


def random_job(rng: random.Random, blocks: dict[str, int], earlier: list[Job]) -> Job:
    function = rng.choice(list(blocks))
    block = blocks[function]
    job = Job(function, 32, rng.randrange(13), DIGEST_BYTES.get(function, 0))
    if function != "AES256_CTR" and rng.random() < 0.5:
        job.head_bytes = 8 * rng.randrange(block)
        job.tail_bytes = rng.randrange(2 * block)
    if function not in DIGEST_BYTES:
        job.out_bytes = rng.randrange(rng.choice((1, 3, 12)) * block)
        job.skip_bytes = block * rng.choice((0, 0, 1, 3))

    def source(length: int) -> int:
        fitting = [i for i, other in enumerate(earlier) if other.out_bytes >= length]
        return rng.choice(fitting) if fitting and rng.random() < 0.3 else -1

    job.head_source, job.tail_source = source(job.head_bytes), source(job.tail_bytes)
    if earlier and function == earlier[-1].function == "AES256_CTR" and rng.random() < 0.7:
        job.head_source = earlier[-1].head_source
    job.after = sum({1 << i for i in (job.head_source, job.tail_source) if i >= 0})
    return job


def job_lists(runner: str, rng: random.Random) -> Iterator[list[Job]]:
    blocks = BLOCK_BYTES[runner]
    edges = [job for function, block in blocks.items() for job in boundary_jobs(function, block)]
    yield from ([job] for job in edges)
    rng.shuffle(edges)
    while edges:
        yield [edges.pop() for _ in range(min(rng.randint(2, 7), len(edges)))]
    for length in 3 * list(range(2, MAX_JOBS + 1)):
        jobs: list[Job] = []
        for _ in range(length):
            jobs.append(random_job(rng, blocks, jobs))
        yield jobs
    if runner == "nineties":  # x86 runs AES beside a hash, which may end at any point of a job
        for count in range(4, 14):
            streams = [Job("AES256_CTR", 32, 2, n) for n in (504, 0, 256, 17, 1000, 257)]
            yield [Job("SHA256", 64 * count, 0, 32), Job("SHA512", 64, 0, 64), *streams]


def print_list(jobs: list[Job], pool: bytes) -> None:
    """Prints a `struct job_case` per job. AES jobs with a fresh key all get the same one."""
    outputs: list[bytes] = []
    for index, job in enumerate(jobs):
        start = 0 if job.function == "AES256_CTR" else index
        head = outputs[job.head_source] if job.head_source >= 0 else pool[start:]
        tail = outputs[job.tail_source] if job.tail_source >= 0 else pool[index + 100 :]
        outputs.append(answer(job, head[: job.head_bytes], tail[: job.tail_bytes]))
        print(
            f"{{KR_{job.function}, {job.after}U, {int(index == len(jobs) - 1)},",
            f"{{{job.head_source}, {start}, {job.head_bytes}}},",
            f"{{{job.tail_source}, {index + 100}, {job.tail_bytes}}},",
            f"{job.skip_bytes}, {job.out_bytes}, {zlib.crc32(outputs[-1])}U}},",
        )


def main() -> None:
    example = aes256(bytes(range(32)), bytes(range(0, 256, 17)))
    if example.hex() != "8ea2b7ca516745bfeafc49904b496089":
        sys.exit("AES-256 fails the example of FIPS 197, appendix C.3")
    rng = random.Random(1)
    pool = rng.randbytes(POOL_BYTES)
    print(f"static const uint8_t pool[] = {{{', '.join(map(str, pool))}}};")
    print("static const struct job_case cases[] = {")
    for jobs in job_lists(sys.argv[1], rng):
        print_list(jobs, pool)
    print("};")


if __name__ == "__main__":
    main()
