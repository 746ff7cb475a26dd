//! graviola's ML-KEM-768 behind the NIST interface, on the harness's coins.
//!
//! graviola cannot read a secret key: it decapsulates only with an object that its key generation
//! made, and which holds the matrix. That is a prepared key. To get one for a key's bytes, we make
//! it again from its seed. So `decaps` and `prepare_sk` serve the checks, and are never timed.

#[path = "../../glue.rs"]
mod glue;

use std::mem::size_of;

use glue::{coins, view, write, Prepared};
use graviola::key_agreement::mlkem768::{DecapKey, EncapKey, Message};

const INVALID_KEY: i32 = 1;
const REMEMBERED: usize = 8;

/// The seeds of the latest keys. The harness calls a peer from one thread.
static mut SEEDS: [[u8; 64]; REMEMBERED] = [[0; 64]; REMEMBERED];
static mut LATEST: usize = 0;

#[export_name = "graviola_crypto_kem_keypair"]
unsafe extern "C" fn keygen(pk: *mut u8, sk: *mut u8) -> i32 {
    let seed = coins();
    LATEST = (LATEST + 1) % REMEMBERED;
    SEEDS[LATEST] = seed;
    let bytes = DecapKey::keygen_internal(&seed).as_bytes();
    write(sk, &bytes);
    write(pk, &bytes[1152..2336]); // FIPS 203's secret key holds the public one.
    0
}

unsafe fn made_again(sk: *const u8) -> Option<DecapKey> {
    (0..REMEMBERED)
        .map(|age| SEEDS[(LATEST + REMEMBERED - age) % REMEMBERED])
        .map(|seed| DecapKey::keygen_internal(&seed))
        .find(|key| key.as_bytes() == *sk.cast::<[u8; 2400]>())
}

#[inline(always)]
unsafe fn encapsulate(ct: *mut u8, ss: *mut u8, key: Option<EncapKey>) -> i32 {
    let Some(key) = key else { return INVALID_KEY };
    let (secret, ciphertext) = key.encaps_internal(Message(coins()));
    write(ct, ciphertext.as_ref());
    write(ss, secret.as_ref());
    0
}

#[export_name = "graviola_crypto_kem_enc"]
unsafe extern "C" fn encaps(ct: *mut u8, ss: *mut u8, pk: *const u8) -> i32 {
    encapsulate(ct, ss, EncapKey::from_bytes(&*pk.cast()).ok())
}

#[export_name = "graviola_crypto_kem_dec"]
unsafe extern "C" fn decaps(ss: *mut u8, ct: *const u8, sk: *const u8) -> i32 {
    decaps_prepared(ss, ct, &made_again(sk))
}

unsafe fn keep<Key>(place: *mut Option<Key>, key: Option<Key>) -> i32 {
    let status = if key.is_some() { 0 } else { INVALID_KEY };
    place.write(key);
    status
}

unsafe extern "C" fn prepare_pk(key: *mut Option<EncapKey>, pk: *const u8) -> i32 {
    keep(key, EncapKey::from_bytes(&*pk.cast()).ok())
}

unsafe extern "C" fn prepare_sk(key: *mut Option<DecapKey>, sk: *const u8) -> i32 {
    keep(key, made_again(sk))
}

/// Encapsulation uses its key up, so each call needs a copy.
unsafe extern "C" fn encaps_prepared(
    ct: *mut u8,
    ss: *mut u8,
    key: *const Option<EncapKey>,
) -> i32 {
    encapsulate(ct, ss, (*key).clone())
}

unsafe extern "C" fn decaps_prepared(
    ss: *mut u8,
    ct: *const u8,
    key: *const Option<DecapKey>,
) -> i32 {
    let Some(key) = &*key else { return INVALID_KEY };
    write(ss, key.decaps_internal(view(ct)).as_ref());
    0
}

#[export_name = "graviola_prepared"]
static PREPARED: Prepared<Option<EncapKey>, Option<DecapKey>> = Prepared {
    pk_bytes: size_of::<Option<EncapKey>>(),
    sk_bytes: size_of::<Option<DecapKey>>(),
    prepare_pk,
    prepare_sk,
    encaps: encaps_prepared,
    decaps: decaps_prepared,
};
