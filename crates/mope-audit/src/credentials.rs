//! Finding the credentials in addresses, connection strings and notes to self.

use std::ops::Range;

use mope_lists::{names_password, site};

/// How the names of secret parameters end, as in `api_key`, `AccountKey` and `PGPASSWORD`.
const SECRET_ENDINGS: [&str; 11] = [
    "password",
    "passwd",
    "pass",
    "pwd",
    "secret",
    "token",
    "key",
    "auth",
    "sig",
    "signature",
    "pin",
];

/// Where the scripts of East Asia start, and the length of `パスワード`.
const FIRST_UNSPACED: char = '\u{3040}';
const LONGEST_UNSPACED_NAME: usize = 5;

/// Where a text holds credentials.
pub fn find(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for (at, mark) in text.match_indices([':', '：', '=', ' ']) {
        let (before, after) = (&text[..at], at + mark.len());
        if let Some(address) = text[at..].strip_prefix("://") {
            let start = text.len() - address.len();
            found.extend(site::user_info(address).map(|length| start..start + length));
        } else if is_secret_name(before, mark) {
            let start = text.len() - text[after..].trim_start().len();
            found.push(start..start + value_length(&text[start..]));
        } else if mark == " " {
            let word = text[after..].split(' ').next().unwrap_or_default();
            found.extend(secret_in_word(before, word).map(|at| after + at..after + word.len()));
        } else if mark == ":" && !before.ends_with("mailto") {
            // `ada:s3cret@host`, with no scheme, or `ada:s3cret` alone.
            let word = before.rsplit(' ').next().unwrap_or(before);
            let rest = text[after..].split(' ').next().unwrap_or_default();
            if !word.contains("://") && !rest.contains("://") {
                let length = rest.rfind('@').or(is_pair(word, rest).then_some(rest.len()));
                found.extend(length.map(|length| after..after + length));
            }
        }
    }
    found.retain(|range| !range.is_empty());
    found
}

/// Whether these two are like `ada:s3cret`, and not like `host:80/a`, `Work:Mail` or an IPv6 address.
fn is_pair(name: &str, value: &str) -> bool {
    let is_port = site::is_port(value.split(['/', '?', ';', ',']).next().unwrap_or(value));
    !name.is_empty()
        && !name.contains(':')
        && !value.contains(':')
        && !is_port
        && value.len() >= 6
        && value.contains(|c: char| c.is_ascii_digit())
}

/// Whether the word before this mark names a secret: `Password:`, `api_key =` or `--password `.
fn is_secret_name(before: &str, mark: &str) -> bool {
    if mark == " " {
        let word = before.rsplit(' ').next().unwrap_or(before);
        return word.strip_prefix("--").is_some_and(names_password) && !word.ends_with(['=', ':']);
    }
    let before = before.trim_end_matches([' ', '"', '\'']);
    let word =
        before.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or(before).to_lowercase();
    // `LastPass: family` is a title.
    let is_named = |name: &&str| if mark == "=" { word.ends_with(name) } else { word == *name };
    // Chinese and Japanese put no space before the word.
    let mut endings = word.char_indices().rev().take(LONGEST_UNSPACED_NAME);
    names_password(&word)
        || endings.any(|(at, c)| c >= FIRST_UNSPACED && names_password(&word[at..]))
        || SECRET_ENDINGS.iter().any(is_named)
        || before.to_lowercase().ends_with("mot de passe")
}

/// Where a secret starts in a word that only a space sets off, as in `PIN 4711`, `password is
/// s3cret`, `mysql -ps3cret` and `curl -u ada:s3cret`. `Password manager` has none.
fn secret_in_word(before: &str, word: &str) -> Option<usize> {
    let has_digit = word.contains(|c: char| c.is_ascii_digit());
    if !has_digit && !word.contains(':') {
        return None;
    }
    let mut labels = before.rsplit([' ', '(']).filter(|label| !matches!(*label, "" | "is" | "was"));
    let label = labels.next()?.to_lowercase();
    let is_label = names_password(&label) || ["pin", "token", "bearer", "-p"].contains(&&*label);
    match &*label {
        "-u" | "--user" if word.contains(':') => word.find(':').map(|at| at + 1),
        // `Password 2` is the second entry of that name.
        _ if is_label && has_digit && word.len() > 3 => Some(0),
        _ => (has_digit && word.starts_with("-p")).then_some(2),
    }
}

/// A value runs to the next `;name=` or `&name=` outside quotes. It may hold any other character.
fn value_length(text: &str) -> usize {
    let closing = match text.chars().next() {
        Some('{') => Some('}'),
        quote => quote.filter(|quote| matches!(quote, '"' | '\'')),
    };
    let quoted = closing.and_then(|closing| text.rfind(closing)).unwrap_or(0);
    let starts_parameter = |&(at, _): &(usize, &str)| {
        let name = text[at + 1..].split_once('=').map_or("", |(name, _)| name);
        at >= quoted
            && name.len() > 1
            && name.chars().all(|c| c.is_alphabetic() || " _".contains(c))
    };
    text.match_indices([';', '&']).find(starts_parameter).map_or(text.len(), |(at, _)| at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_are_found_and_names_are_not() {
        for (text, secret) in [
            ("ftp://ada:Old#Secret9@files.example/in", Some("ada:Old#Secret9")),
            ("Deploy https://t0ken@git.example", Some("t0ken")),
            ("db ada:s3/cr@t@db.example", Some("s3/cr@t")),
            ("Server=db;Password=a;b c;User Id=ada", Some("a;b c")),
            ("Pwd={a;bc=d};Uid=ada", Some("{a;bc=d}")),
            ("https://a.example/?api_key=k3y&page=2", Some("k3y")),
            ("Router, Passwort: alt 42", Some("alt 42")),
            ("mysql --password s3cret", Some("s3cret")),
            ("路由器密码：s3cret", Some("s3cret")),
            ("Door (PIN 4711 since May)", Some("4711")),
            ("Wi-Fi password is s3cret upstairs", Some("s3cret")),
            ("mysql -u root -ps3cret shop", Some("s3cret")),
            ("curl -u ada:secret a.example", Some("secret")),
            ("NAS ada:s3cret", Some("s3cret")),
            ("nas.example:5001/admin1 Work:Mail [fe80::1ff:fe23]", None),
            ("Password manager 2", None),
            ("LastPass: family", None),
            ("Work: ada@mail.example", None),
            ("https://a.example:8443/@ada", None),
        ] {
            let found: Vec<_> = find(text).into_iter().map(|range| &text[range]).collect();
            assert_eq!(found, Vec::from_iter(secret), "{text}");
        }
    }
}
