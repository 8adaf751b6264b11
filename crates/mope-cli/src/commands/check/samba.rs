//! What Samba tells its `check password script`.

/// Samba 4.11 and later set these. Its `%u` would put a name that a user chose on a command line.
const VARIABLES: [&str; 3] =
    ["SAMBA_CPS_ACCOUNT_NAME", "SAMBA_CPS_USER_PRINCIPAL_NAME", "SAMBA_CPS_FULL_NAME"];

/// The names of the account whose password is being changed, if Samba started this process.
pub fn account_names() -> Vec<String> {
    let values = VARIABLES.into_iter().filter_map(std::env::var_os);
    values.map(|value| value.to_string_lossy().into_owned()).collect()
}
