"""The names that --peers takes."""

CRATES = ("aws-lc", "graviola", "libcrux", "liboqs", "openssl", "pqclean", "wolfssl")
NPM = ("crystals-kyber", "liboqs-js", "mlkem", "noble")
"""Those of wasm/peers/index.js."""
ALL = (*CRATES, *NPM)
RESERVED = ("aws-lc", "libcrux", "liboqs", "pqclean")
"""Suite format 1 lets a user's own code have any other name. It then takes that peer's place."""
