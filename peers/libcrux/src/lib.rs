//! libcrux's ML-KEM and round 3 Kyber behind the NIST interface, on the harness's coins.

use std::ptr::copy_nonoverlapping;

extern "C" {
    fn kr_peer_draw_coins(out: *mut u8, bytes: usize);
}

fn coins<const BYTES: usize>() -> [u8; BYTES] {
    let mut drawn = [0; BYTES];
    unsafe { kr_peer_draw_coins(drawn.as_mut_ptr(), BYTES) };
    drawn
}

unsafe fn read<const BYTES: usize, T: From<[u8; BYTES]>>(from: *const u8) -> T {
    T::from(*from.cast())
}

unsafe fn write(to: *mut u8, bytes: &[u8]) {
    copy_nonoverlapping(bytes.as_ptr(), to, bytes.len());
}

/// Exports `libcrux_NAME_crypto_kem_*`. The caller's buffers have the sizes of the set.
macro_rules! export {
    ($module:ident, $name:literal) => {
        const _: () = {
            use libcrux_ml_kem::$module as set;

            #[export_name = concat!("libcrux_", $name, "_crypto_kem_keypair")]
            unsafe extern "C" fn keygen(pk: *mut u8, sk: *mut u8) -> i32 {
                let keys = set::generate_key_pair(coins());
                write(pk, keys.pk());
                write(sk, keys.sk());
                0
            }

            #[export_name = concat!("libcrux_", $name, "_crypto_kem_enc")]
            unsafe extern "C" fn encaps(ct: *mut u8, ss: *mut u8, pk: *const u8) -> i32 {
                let (ciphertext, secret) = set::encapsulate(&read(pk), coins());
                write(ct, ciphertext.as_slice());
                write(ss, &secret);
                0
            }

            #[export_name = concat!("libcrux_", $name, "_crypto_kem_dec")]
            unsafe extern "C" fn decaps(ss: *mut u8, ct: *const u8, sk: *const u8) -> i32 {
                write(ss, &set::decapsulate(&read(sk), &read(ct)));
                0
            }
        };
    };
}

export!(mlkem512, "ml_kem_512");
export!(mlkem768, "ml_kem_768");
export!(mlkem1024, "ml_kem_1024");
export!(kyber512, "kyber512");
export!(kyber768, "kyber768");
export!(kyber1024, "kyber1024");
