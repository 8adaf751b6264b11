//! An entry's title, user name and site: as account details, and as its name in a report.

use mope_core::fold::skeleton;
use mope_lists::Entry;

/// What a report shows in place of a name that would give the password away.
pub const HIDDEN: &str = "[hidden]";
/// The shortest run of characters that counts as a part of a password.
const PART: usize = 4;

/// What an attacker knows of an entry's account: its title, its user name and its site's host.
pub fn account_details<'a>(entry: &Entry<'a>) -> [&'a str; 3] {
    [entry.title, entry.user, host(entry.site)]
}

/// The host of an address, or of the first of several. The rest can hold credentials and tokens.
fn host(site: &str) -> &str {
    let rest = site.split_once("://").map_or(site, |(_, rest)| rest);
    let authority = rest.split(['/', '?', '#']).next().unwrap_or(rest);
    let host = authority.rsplit('@').next().unwrap_or(authority);
    let host = host.split([',', '\n']).next().unwrap_or(host);
    host.strip_prefix("www.").unwrap_or(host)
}

/// The detail, or [`HIDDEN`] if it shares a part with the password. Both are folded first.
pub fn conceal<'a>(detail: &'a str, password: &str) -> &'a str {
    if detail.is_empty() {
        return detail;
    }
    let (mut short, mut long): (Vec<_>, Vec<_>) =
        (skeleton(detail).collect(), skeleton(password).collect());
    if short.len() > long.len() {
        std::mem::swap(&mut short, &mut long);
    }
    let run = PART.min(short.len()).max(1);
    // Sorting keeps the time near linear, however long the two are.
    let mut parts: Vec<_> = short.windows(run).collect();
    parts.sort_unstable();
    if long.windows(run).any(|part| parts.binary_search(&part).is_ok()) { HIDDEN } else { detail }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_host_of_a_site_is_kept() {
        for site in [
            "https://www.shop.example/login?token=a@b",
            "ftp://ada:s3cret@shop.example",
            "shop.example",
            "https://shop.example,https://other.example",
        ] {
            assert_eq!(host(site), "shop.example", "{site}");
        }
    }

    #[test]
    fn a_name_that_overlaps_the_password_is_hidden() {
        for (detail, password) in [
            ("admin", "admin"),
            ("Wi-Fi tulip42", "tulip42"),
            ("ada", "Ada1990"),
            ("Shop", "5h0p!"),
        ] {
            assert_eq!(conceal(detail, password), HIDDEN, "{detail}");
        }
        assert_eq!(conceal("Shop", "tulip42"), "Shop");
    }
}
