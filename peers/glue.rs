//! What the adapters in Rust share: the harness's coins and buffers, and the types of peer.h.

use std::mem::{align_of, size_of};
use std::ptr::copy_nonoverlapping;

extern "C" {
    fn kr_peer_draw_coins(out: *mut u8, bytes: usize);
}

pub fn coins<const BYTES: usize>() -> [u8; BYTES] {
    let mut drawn = [0; BYTES];
    unsafe { kr_peer_draw_coins(drawn.as_mut_ptr(), BYTES) };
    drawn
}

/// The caller's bytes as a type that only wraps them, so that the peer pays for no copy.
pub unsafe fn view<'a, const BYTES: usize, T: From<[u8; BYTES]>>(from: *const u8) -> &'a T {
    const { assert!(size_of::<T>() == BYTES && align_of::<T>() == 1) };
    &*from.cast()
}

pub unsafe fn write(to: *mut u8, bytes: &[u8]) {
    copy_nonoverlapping(bytes.as_ptr(), to, bytes.len());
}

/// `struct kr_peer_prepared`.
#[repr(C)]
pub struct Prepared<Public, Secret> {
    pub pk_bytes: usize,
    pub sk_bytes: usize,
    pub prepare_pk: unsafe extern "C" fn(*mut Public, *const u8) -> i32,
    pub prepare_sk: unsafe extern "C" fn(*mut Secret, *const u8) -> i32,
    pub encaps: unsafe extern "C" fn(*mut u8, *mut u8, *const Public) -> i32,
    pub decaps: unsafe extern "C" fn(*mut u8, *const u8, *const Secret) -> i32,
}
