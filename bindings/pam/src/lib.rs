//! `pam_mope.so`: a Linux-PAM module that holds a new password to a policy file.
//!
//! It only asks, judges and explains. A later module, such as `pam_unix`, stores the password.

#![cfg(target_os = "linux")]

mod arguments;
mod change;
mod guard;
#[allow(unsafe_code, reason = "this is the binding to libpam")]
mod libpam;
