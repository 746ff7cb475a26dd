"""Prints vectors/edge/x25519.json. OpenSSL, behind the package cryptography, gives every answer."""

import hashlib
import json
from collections.abc import Iterator

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

P = 2**255 - 19
ORDER_8 = 325606250916557431795983626356110631294008115727848805560023387167927233504
POINTS = {
    "twist": (2, "A point on the twist."),
    "top-bit": (9 + 2**255, "The top bit is ignored."),
    "plus-p": (9 + P, "A coordinate that is not reduced."),
    "all-ff": (2**256 - 1, "Both at once."),
    "zero": (0, "Order 2, so the secret would be zero."),
    "one": (1, "Order 4."),
    "minus-one": (P - 1, "Order 4, on the twist."),
    "p": (P, "Zero, not reduced."),
    "order-8": (ORDER_8, "Order 8."),
}


def coins(label: str) -> bytes:
    return hashlib.sha256(label.encode()).digest()


def public(scalar: bytes) -> bytes:
    return X25519PrivateKey.from_private_bytes(scalar).public_key().public_bytes_raw()


def shared(scalar: bytes, point: bytes) -> bytes | None:
    try:
        key = X25519PrivateKey.from_private_bytes(scalar)
        return key.exchange(X25519PublicKey.from_public_bytes(point))
    except ValueError:
        return None


def exchange(ours: bytes, theirs: bytes) -> dict[str, object]:
    keys = {"keygen_coins": ours, "pk": public(ours), "sk": ours}
    return keys | {"encaps_coins": theirs, "ct": public(theirs), "ss": shared(ours, public(theirs))}


def cases() -> Iterator[tuple[str, str, dict[str, object]]]:
    for n in range(8):
        yield f"random-{n}", "An ordinary exchange.", exchange(coins(f"a{n}"), coins(f"b{n}"))
    yield "clamping", "Scalars of all zeros and all ones.", exchange(bytes(32), b"\xff" * 32)
    for name, (number, comment) in POINTS.items():
        scalar, point = coins(name), number.to_bytes(32, "little")
        sent, received = {"pk": point, "encaps_coins": scalar}, {"ct": point, "sk": scalar}
        secret = shared(scalar, point)
        answer = {"ct": public(scalar), "ss": secret} if secret else {"pk_valid": False}
        yield f"pk-{name}", comment, sent | answer
        yield f"ct-{name}", comment, received | ({"ss": secret} if secret else {"ct_valid": False})


def text() -> str:
    found = [{"id": name, "comment": comment, **fields} for name, comment, fields in cases()]
    return json.dumps({"name": "x25519", "cases": found}, indent=1, default=bytes.hex) + "\n"


if __name__ == "__main__":
    print(text(), end="")
