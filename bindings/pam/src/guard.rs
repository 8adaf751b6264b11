//! Keeps panics and copies of a password from outliving a call into the module.

use std::alloc::System;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use zeroizing_alloc::ZeroAlloc;

#[cfg(panic = "abort")]
compile_error!("a panic would end the program that loaded the module; build with panic=unwind");

/// The meter makes many folded copies of a password, so every block is wiped as it is freed. A
/// shared library's allocator serves only its own Rust code, not the program that loads it.
#[global_allocator]
static ALLOCATOR: ZeroAlloc<System> = ZeroAlloc(System);

/// The meter keeps short texts on the stack. Unoptimised, a whole change uses under 150 KiB.
const STACK_BYTES: usize = 256 << 10;

/// Runs `work`, wipes the stack that it used, and gives `None` if it panicked.
pub fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    // A panic's message can quote a string, as a bad slice's does. The hook, too, is this
    // library's own.
    static SILENCE: Once = Once::new();
    SILENCE.call_once(|| panic::set_hook(Box::new(|_| {})));
    let result = caught(work);
    zeroize::zeroize_stack::<STACK_BYTES>();
    result
}

/// Not inlined, since only the frames below the caller's are wiped.
#[inline(never)]
fn caught<T>(work: impl FnOnce() -> T) -> Option<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).ok()
}
