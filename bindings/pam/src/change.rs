//! One password change: ask, judge, advise, and ask again.

use std::error::Error;
use std::ffi::CStr;

use mope::{Meter, Options};
use mope_screen::{BreachedError, PolicyFile, Screen};

use crate::arguments::Arguments;
use crate::libpam::{Handle, Pass, Status, Token};

const NOT_UTF8: &str = "This password is not UTF-8 text, so it cannot be checked. Set your \
                        terminal to UTF-8, or use only ASCII characters.";

/// Runs one of libpam's two passes. An error means that no password can be judged.
pub fn run(pam: &mut Handle, pass: Pass, words: &[&CStr]) -> Result<Status, Box<dyn Error>> {
    let arguments = Arguments::parse(words)?;
    // The first pass opens the policy too, so that a broken one is reported before any prompt.
    let policy = PolicyFile::open(arguments.policy_file)?;
    let screen = Screen::with_policy(Meter::builtin().clone(), policy)?;
    if pass == Pass::PrelimCheck {
        return Ok(Status::Success);
    }
    let details = account_details(pam).ok_or("the application named no user")?;
    let details: Vec<&str> = details.iter().map(String::as_str).collect();

    // Asking for another password would get it past the checks of the module that asked for this.
    if arguments.use_authtok || pam.token(Token::New).is_some() {
        let accepted = accepts(pam, &screen, &details)?;
        return Ok(if accepted { Status::Success } else { Status::AuthtokErr });
    }
    for _ in 0..arguments.tries {
        pam.wipe_new_password();
        if pam.ask_new_password() != Status::Success {
            return Ok(Status::AuthtokErr);
        }
        if accepts(pam, &screen, &details)? {
            match pam.confirm_new_password() {
                Status::TryAgain => {}
                status => return Ok(status),
            }
        }
    }
    Ok(if arguments.tries > 1 { Status::MaxTries } else { Status::AuthtokErr })
}

/// The user name, and the GECOS fields: the full name, the room and the telephone numbers.
fn account_details(pam: &Handle) -> Option<Vec<String>> {
    let user = pam.user()?;
    let gecos = pam.gecos(&user).unwrap_or_default();
    let gecos = gecos.to_string_lossy();
    let fields = gecos.split(',').filter(|field| !field.is_empty()).map(String::from);
    Some([user.to_string_lossy().into_owned()].into_iter().chain(fields).collect())
}

/// Whether the policy accepts the new password. If not, the user is told why and what to do.
fn accepts(pam: &mut Handle, screen: &Screen, user_inputs: &[&str]) -> Result<bool, BreachedError> {
    let Some(password) = pam.token(Token::New) else {
        pam.log("no earlier module asked for the new password; take use_authtok off this line");
        return Ok(false);
    };
    // Replacing the bytes that do not decode would judge some other password than the one stored.
    let Ok(password) = password.to_str() else {
        pam.tell(&format!("BAD PASSWORD: {NOT_UTF8}"));
        return Ok(false);
    };
    // The old one may be anything, or its owner could never leave it.
    let previous = pam.token(Token::Old).map(CStr::to_string_lossy);
    let options = Options { user_inputs, previous: previous.as_deref(), ..Options::default() };
    let estimate = screen.estimate(password, &options)?;
    if estimate.accepted() {
        return Ok(true);
    }
    let reasons = screen.reasons(&estimate, &options);
    for reason in &reasons {
        pam.tell(&format!("BAD PASSWORD: {reason}"));
    }
    let warning = estimate.feedback.warning.map(|warning| warning.text());
    let warning = warning.filter(|warning| !reasons.iter().any(|reason| reason == warning));
    let suggestions = estimate.feedback.suggestions.iter().map(|suggestion| suggestion.text());
    for advice in warning.into_iter().chain(suggestions) {
        pam.tell(&format!("  - {advice}"));
    }
    Ok(false)
}
