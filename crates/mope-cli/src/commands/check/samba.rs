//! What Samba tells its `check password script`.

use anyhow::{Result, ensure};

/// Samba 4.11 and later set these. Its `%u` would put a name that a user chose on a command line.
const VARIABLES: [&str; 3] =
    ["SAMBA_CPS_ACCOUNT_NAME", "SAMBA_CPS_USER_PRINCIPAL_NAME", "SAMBA_CPS_FULL_NAME"];

/// The names of the account whose password is being changed, if Samba started this process.
pub fn account_names() -> Vec<String> {
    let values = VARIABLES.into_iter().filter_map(std::env::var_os);
    values.map(|value| value.to_string_lossy().into_owned()).collect()
}

/// Refuses to run under Samba with no rule. A script that accepts turns Samba's own rule off.
pub fn expect_rule(has_rule: bool) -> Result<()> {
    ensure!(
        has_rule || account_names().is_empty(),
        "with no rule, Samba would accept every password; add --policy-file, --policy or \
         --min-score to the check password script"
    );
    Ok(())
}
