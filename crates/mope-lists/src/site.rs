//! The hosts in a site field. The rest of an address can hold credentials and tokens.

/// What stands between the addresses of one field.
fn separates(c: char) -> bool {
    matches!(c, ',' | ';' | '|') || c.is_whitespace()
}

/// The host of each address in a field, without `www.`. A field that is only a name, such as
/// `My bank`, gives that name.
pub fn hosts(field: &str) -> impl Iterator<Item = &str> {
    let mut rest = field;
    let hosts = std::iter::from_fn(move || {
        rest = Some(rest.trim_start_matches(separates)).filter(|rest| !rest.is_empty())?;
        let word = rest.split(separates).next().unwrap_or(rest);
        let scheme = word.find("://").map_or(0, |at| at + 3);
        let is_name = rest.len() == field.len() && scheme == 0 && !word.contains(['.', ':']);
        rest = &rest[scheme..];
        rest = &rest[user_info(rest).map_or(0, |at| at + 1)..];
        let ends = |c| matches!(c, '/' | '?' | '#') || separates(c) && !(is_name && c == ' ');
        let host;
        (host, rest) = rest.split_at(rest.find(ends).unwrap_or(rest.len()));
        rest = rest.trim_start_matches(|c| !separates(c));
        let host = match host.split_once(':') {
            Some((name, port)) if !name.starts_with('[') && !is_port(port) => name,
            _ => host,
        };
        Some(host.strip_prefix("www.").unwrap_or(host).trim_end())
    });
    hosts.filter(|host| !host.is_empty())
}

/// The length of the `user:password` before an `@`, in a text that starts after `scheme://`.
///
/// People do not escape a password's `/`, `#` or `@`, so it runs to the last `@` of the address.
pub fn user_info(text: &str) -> Option<usize> {
    /// Keeps the time linear in a field of many addresses.
    const LONGEST: usize = 1024;
    let text = &text[..text.floor_char_boundary(LONGEST)];
    let address = text.split("://").next().unwrap_or(text);
    let authority = address.split(|c| matches!(c, '/' | '?' | '#') || separates(c)).next()?;
    let has_password = authority.split_once(':').is_some_and(|(name, port)| {
        let goes_on = address[authority.len()..].starts_with(['?', '#']);
        goes_on || !((name.contains('.') || name == "localhost") && is_port(port))
    });
    if has_password { address.rfind('@') } else { authority.rfind('@') }
}

/// Whether what follows a colon could be a port's number.
pub fn is_port(text: &str) -> bool {
    text.parse::<u16>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_hosts_are_kept() {
        for site in [
            "shop.example",
            "https://www.shop.example/login?token=a@b",
            "ftp://ada:s3cret@shop.example",
            "ftp://ada:Old#S/e c,r@et9@shop.example/in",
            "ftp://ada@mail.example:12#3@shop.example",
            "ada:12/34@shop.example",
            "android://aGFzaA==@shop.example/",
        ] {
            assert_eq!(Vec::from_iter(hosts(site)), ["shop.example"], "{site}");
        }
        let several = "https://a.example:8443/?to=x@y,https://u:p@b.example\nc.example d.example";
        let expected = ["a.example:8443", "b.example", "c.example", "d.example"];
        assert_eq!(Vec::from_iter(hosts(several)), expected);
        assert_eq!(Vec::from_iter(hosts("My bank")), ["My bank"]);
    }
}
