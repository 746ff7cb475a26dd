//! libcrux's ML-KEM and round 3 Kyber behind the NIST interface, on the harness's coins.

#[path = "../../glue.rs"]
mod glue;

use std::mem::size_of;

use glue::{coins, view, write, Prepared};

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
                let (ciphertext, secret) = set::encapsulate(view(pk), coins());
                write(ct, ciphertext.as_slice());
                write(ss, &secret);
                0
            }

            #[export_name = concat!("libcrux_", $name, "_crypto_kem_dec")]
            unsafe extern "C" fn decaps(ss: *mut u8, ct: *const u8, sk: *const u8) -> i32 {
                write(ss, &set::decapsulate(view(sk), view(ct)));
                0
            }
        };
    };
}

/// Exports the unpacked interface as `libcrux_NAME_prepared`. Only ML-KEM has one, and its caller
/// chooses the instruction set.
macro_rules! export_unpacked {
    ($module:ident, $name:literal, $public:ident, $secret:ident) => {
        const _: () = {
            #[cfg(target_feature = "avx2")]
            use libcrux_ml_kem::$module::avx2::unpacked;
            #[cfg(target_arch = "aarch64")]
            use libcrux_ml_kem::$module::neon::unpacked;
            #[cfg(not(any(target_feature = "avx2", target_arch = "aarch64")))]
            use libcrux_ml_kem::$module::portable::unpacked;

            type Public = unpacked::$public;
            type Secret = unpacked::$secret;

            unsafe extern "C" fn prepare_pk(key: *mut Public, pk: *const u8) -> i32 {
                key.write(unpacked::init_public_key());
                unpacked::unpacked_public_key(view(pk), &mut *key);
                0
            }

            unsafe extern "C" fn prepare_sk(key: *mut Secret, sk: *const u8) -> i32 {
                key.write(unpacked::init_key_pair());
                unpacked::key_pair_from_private_mut(view(sk), &mut *key);
                0
            }

            unsafe extern "C" fn encaps(ct: *mut u8, ss: *mut u8, key: *const Public) -> i32 {
                let (ciphertext, secret) = unpacked::encapsulate(&*key, coins());
                write(ct, ciphertext.as_slice());
                write(ss, &secret);
                0
            }

            unsafe extern "C" fn decaps(ss: *mut u8, ct: *const u8, key: *const Secret) -> i32 {
                write(ss, &unpacked::decapsulate(&*key, view(ct)));
                0
            }

            #[export_name = concat!("libcrux_", $name, "_prepared")]
            static PREPARED: Prepared<Public, Secret> = Prepared {
                pk_bytes: size_of::<Public>(),
                sk_bytes: size_of::<Secret>(),
                prepare_pk,
                prepare_sk,
                encaps,
                decaps,
            };
        };
    };
}

export_unpacked!(
    mlkem512,
    "ml_kem_512",
    MlKem512PublicKeyUnpacked,
    MlKem512KeyPairUnpacked
);
export_unpacked!(
    mlkem768,
    "ml_kem_768",
    MlKem768PublicKeyUnpacked,
    MlKem768KeyPairUnpacked
);
export_unpacked!(
    mlkem1024,
    "ml_kem_1024",
    MlKem1024PublicKeyUnpacked,
    MlKem1024KeyPairUnpacked
);
export!(mlkem512, "ml_kem_512");
export!(mlkem768, "ml_kem_768");
export!(mlkem1024, "ml_kem_1024");
export!(kyber512, "kyber512");
export!(kyber768, "kyber768");
export!(kyber1024, "kyber1024");
