//! The entry point, and safe wrappers of the calls into libpam. The names and numbers are those of
//! Linux-PAM's `_pam_types.h`, `pam_modules.h`, `pam_ext.h` and `pam_modutil.h`.

use std::error::Error;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr::{self, NonNull};

use crate::change;
use crate::guard::guarded;

const PAM_SILENT: c_int = 0x8000;
const PAM_PRELIM_CHECK: c_int = 0x4000;
const PAM_ERROR_MSG: c_int = 3;

/// A `pam_handle_t *`.
type Raw = NonNull<c_void>;

// The library is named in full, so that building needs no development package.
#[link(name = "libpam.so.0", kind = "dylib", modifiers = "+verbatim")]
unsafe extern "C" {
    fn pam_get_item(pamh: Raw, item: c_int, value: *mut *const c_void) -> c_int;
    fn pam_set_item(pamh: Raw, item: c_int, value: *const c_void) -> c_int;
    fn pam_get_user(pamh: Raw, user: *mut *const c_char, prompt: *const c_char) -> c_int;
    fn pam_get_authtok_noverify(pamh: Raw, token: *mut *const c_char, ask: *const c_char) -> c_int;
    fn pam_get_authtok_verify(pamh: Raw, token: *mut *const c_char, ask: *const c_char) -> c_int;
    fn pam_modutil_getpwnam(pamh: Raw, user: *const c_char) -> *const libc::passwd;
    fn pam_prompt(pamh: Raw, style: c_int, reply: *mut *mut c_char, f: *const c_char, ...)
    -> c_int;
    fn pam_syslog(pamh: Raw, priority: c_int, format: *const c_char, ...);
}

/// The return values that this module gives or tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Success = 0,
    ServiceErr = 3,
    MaxTries = 11,
    AuthtokErr = 20,
    TryAgain = 24,
}

impl Status {
    fn of_prompt(code: c_int) -> Self {
        let known = [Self::Success, Self::TryAgain].into_iter().find(|&it| it as c_int == code);
        known.unwrap_or(Self::AuthtokErr)
    }
}

/// libpam runs the stack twice: to ask whether every module is ready, and then to make the change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    PrelimCheck,
    UpdateAuthtok,
}

/// The items `PAM_AUTHTOK` and `PAM_OLDAUTHTOK`.
#[derive(Clone, Copy)]
pub enum Token {
    New = 6,
    Old = 7,
}

/// The transaction. Only [`pam_sm_chauthtok`] makes one, and it lives no longer than that call, so
/// `raw` is valid in every method. Those that can free a token take `&mut self`.
pub struct Handle {
    raw: Raw,
    silent: bool,
}

/// The module's one entry point, for the `password` stack.
///
/// # Safety
///
/// `pamh` must be a live handle, and `argv` must hold `argc` C strings that outlive the call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pam_sm_chauthtok(
    pamh: Option<Raw>,
    flags: c_int,
    argc: c_int,
    argv: *const *const c_char,
) -> c_int {
    let Some(raw) = pamh else { return Status::ServiceErr as c_int };
    let mut pam = Handle { raw, silent: flags & PAM_SILENT != 0 };
    let pass = if flags & PAM_PRELIM_CHECK == 0 { Pass::UpdateAuthtok } else { Pass::PrelimCheck };
    let status = pam.fail_closed(|pam| {
        // SAFETY: the caller vouches for the first `argc` entries, and no other is read.
        let word = |index: c_int| unsafe { CStr::from_ptr(*argv.offset(index as isize)) };
        change::run(pam, pass, &(0..argc).map(word).collect::<Vec<_>>())
    });
    status as c_int
}

impl Handle {
    /// Turns an error or a panic into a refusal, and leaves no refused password for a later module.
    fn fail_closed(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<Status, Box<dyn Error>>,
    ) -> Status {
        let outcome = guarded(|| work(self).map_err(|error| error.to_string()));
        let cause = match &outcome {
            Some(Ok(Status::Success)) => return Status::Success,
            Some(Ok(status)) => {
                self.wipe_new_password();
                return *status;
            }
            Some(Err(cause)) => cause,
            None => "an internal error; please report it",
        };
        self.wipe_new_password();
        self.log(cause);
        self.tell("No password can be set now. Please show your administrator this:");
        self.tell(&format!("pam_mope: {cause}"));
        Status::ServiceErr
    }

    /// A password that libpam holds. It is borrowed, not copied.
    pub fn token(&self, token: Token) -> Option<&CStr> {
        let mut value = ptr::null();
        // SAFETY: both items are null or C strings, which libpam keeps until they are set again.
        // That takes `&mut self`, and an application's conversation function may not set them.
        unsafe {
            pam_get_item(self.raw, token as c_int, &mut value);
            c_str(value.cast())
        }
    }

    /// Has libpam overwrite and free the new password.
    pub fn wipe_new_password(&mut self) {
        // SAFETY: null is the documented way to clear an item.
        unsafe { pam_set_item(self.raw, Token::New as c_int, ptr::null()) };
    }

    /// Prompts for the new password, once.
    pub fn ask_new_password(&mut self) -> Status {
        // SAFETY: the token's pointer is only written, and a null prompt is libpam's own.
        let code = unsafe { pam_get_authtok_noverify(self.raw, &mut ptr::null(), ptr::null()) };
        Status::of_prompt(code)
    }

    /// Prompts for it again. [`Status::TryAgain`] says that the two differ.
    pub fn confirm_new_password(&mut self) -> Status {
        let Some(mut typed) = self.token(Token::New).map(CStr::as_ptr) else {
            return Status::AuthtokErr;
        };
        // SAFETY: libpam compares the answer with `typed`, a live C string that is not used again.
        Status::of_prompt(unsafe { pam_get_authtok_verify(self.raw, &mut typed, ptr::null()) })
    }

    /// The name of the account.
    pub fn user(&self) -> Option<CString> {
        let mut user = ptr::null();
        // SAFETY: libpam leaves null or a C string there, which is copied at once.
        unsafe {
            pam_get_user(self.raw, &mut user, ptr::null());
            c_str(user).map(CString::from)
        }
    }

    /// The account's GECOS field, if the name service knows the account.
    pub fn gecos(&self, user: &CStr) -> Option<CString> {
        // SAFETY: the entry is null or lives as long as the handle, and so does its C string.
        unsafe {
            let entry = pam_modutil_getpwnam(self.raw, user.as_ptr()).as_ref()?;
            c_str(entry.pw_gecos).map(CString::from)
        }
    }

    /// Shows the user a line, unless the application asked for silence.
    pub fn tell(&self, line: &str) {
        if !self.silent {
            let (line, no_reply) = (c_string(line), ptr::null_mut());
            // SAFETY: the format takes one C string, and libpam frees a reply that is not wanted.
            unsafe { pam_prompt(self.raw, PAM_ERROR_MSG, no_reply, c"%s".as_ptr(), line.as_ptr()) };
        }
    }

    /// Writes an error to the system log.
    pub fn log(&self, line: &str) {
        // SAFETY: the format takes one C string, which lives to the end of the statement.
        unsafe { pam_syslog(self.raw, libc::LOG_ERR, c"%s".as_ptr(), c_string(line).as_ptr()) };
    }
}

/// # Safety
///
/// The pointer must be null, or to a C string that lives for `'a`.
unsafe fn c_str<'a>(pointer: *const c_char) -> Option<&'a CStr> {
    // SAFETY: as the caller vouches.
    (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) })
}

/// TOML can put a NUL in a path, and so in a message.
fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `struct pam_conv`, which a silent module never calls.
    #[repr(C)]
    struct Conversation(*const c_void, *const c_void);

    unsafe extern "C" {
        fn pam_start_confdir(
            service: *const c_char,
            user: *const c_char,
            conversation: &Conversation,
            folder: *const c_char,
            pamh: &mut Option<Raw>,
        ) -> c_int;
        fn pam_end(pamh: Raw, status: c_int) -> c_int;
    }

    #[test]
    fn a_panic_is_a_refusal() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("test"), "password required pam_deny.so\n").unwrap();
        let folder = c_string(folder.path().to_str().unwrap());
        let (conversation, mut raw) = (Conversation(ptr::null(), ptr::null()), None);
        // SAFETY: each argument is a C string or a reference, and libpam copies what it keeps.
        unsafe {
            let (service, user) = (c"test".as_ptr(), c"ada".as_ptr());
            pam_start_confdir(service, user, &conversation, folder.as_ptr(), &mut raw);
        }
        let mut pam = Handle { raw: raw.unwrap(), silent: true };
        assert_eq!(pam.fail_closed(|_| panic!("a bug")), Status::ServiceErr);
        assert_eq!(pam.fail_closed(|_| Ok(Status::Success)), Status::Success);
        // SAFETY: the handle is live, and is not used again.
        unsafe { pam_end(pam.raw, 0) };
    }
}
