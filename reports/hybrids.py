"""X25519 and its hybrids: sets that the suite `deploy` has, and the library does not."""

X25519 = "x25519"
"""The baseline's set, and its family."""
FAMILY = "hybrid"
PREFIX = f"{X25519}-"
"""Before the name or the id of the post-quantum half, it makes the hybrid's."""
PROTOCOLS = {f"{PREFIX}ml-kem-768": "TLS", f"{PREFIX}sntrup761": "SSH"}
"""Each hybrid, with the protocol that uses its pair."""
NOTE = "A hybrid is one call that does both halves. The protocols' own hashing is left out."


def half(name: str) -> str:
    """The post-quantum half of a hybrid. Any other set stands for itself."""
    return name.removeprefix(PREFIX) if name in PROTOCOLS else name
