//! Keeps the module loaded after `pam_end`. Rust never frees its statics, so a daemon that
//! unloaded it would lose the meter's memory at every password change.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
