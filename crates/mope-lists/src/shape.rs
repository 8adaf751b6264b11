//! What a field looks like: a name, an address or a hash.

use memchr::memmem;

/// The common endings of hosts, beside the countries' two letters.
const GENERIC_DOMAINS: [&str; 12] =
    ["com", "org", "net", "edu", "gov", "info", "biz", "app", "dev", "local", "lan", "example"];
/// MD5 and NTLM, the shortest digests in common use.
const SHORTEST_HEX_DIGEST: usize = 32;

/// Whether this could be a user's or an entry's name: a few words, with no unusual symbol.
pub fn is_name(text: &[u8]) -> bool {
    let text = text.trim_ascii();
    let usual = |byte: &u8| !byte.is_ascii_punctuation() || b".@_-\\".contains(byte);
    text.len() > 1 && text.iter().all(usual) && memchr::memchr_iter(b' ', text).count() < 2
}

/// Whether a field could be a URL, a host's name or an e-mail address.
pub fn is_address(field: &[u8]) -> bool {
    let dotted =
        |it: &[u8]| it[1] == b'.' && it[0].is_ascii_alphanumeric() && it[2].is_ascii_alphanumeric();
    memmem::find(field, b"://").is_some() || !field.contains(&b' ') && field.windows(3).any(dotted)
}

pub fn is_email(word: &[u8]) -> bool {
    let Some(at) = memchr::memrchr(b'@', word) else { return false };
    let ending = word.rsplit(|&byte| byte == b'.').next().unwrap_or_default();
    at > 0 && is_name(word) && is_address(&word[at..]) && ending.iter().all(u8::is_ascii_lowercase)
}

/// Whether a field could be a URL or a host's name, and nothing else.
pub fn may_be_site(field: &[u8]) -> bool {
    let start = field.split(|byte| b":/".contains(byte)).next().unwrap_or_default();
    is_address(field)
        && start.iter().all(|byte| byte.is_ascii_alphanumeric() || b".-".contains(byte))
}

/// As [`may_be_site`], but not for a user name such as `ada.byron`.
pub fn is_site(field: &[u8]) -> bool {
    may_be_site(field) && (field.starts_with(b"http") || holds_host(field))
}

/// Whether a host's name, such as `shop.de`, or an IPv4 address stands anywhere in a text.
pub fn holds_host(text: &[u8]) -> bool {
    let is_domain = |label: &[u8]| {
        label.len() == 2 && label.iter().all(u8::is_ascii_lowercase)
            || GENERIC_DOMAINS.iter().any(|domain| domain.as_bytes() == label)
    };
    text.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'.').any(|word| {
        let mut labels = word.rsplit(|&byte| byte == b'.');
        labels.next().is_some_and(is_domain) && labels.next().is_some_and(|it| !it.is_empty())
            || str::from_utf8(word).is_ok_and(|it| it.parse::<std::net::Ipv4Addr>().is_ok())
    })
}

/// Whether a text holds a digest in hexadecimal, or is tagged as in `$2b$…` and `{SSHA}…`.
pub fn is_hash(text: &[u8]) -> bool {
    let text = text.trim_ascii();
    let tagged = |start: u8, end: u8| {
        let tag = text.strip_prefix(&[start]).and_then(|it| it.split(|&byte| byte == end).next());
        let is_tag =
            |tag: &[u8]| tag.iter().all(|it| it.is_ascii_alphanumeric() || b"-_".contains(it));
        tag.is_some_and(|tag| {
            (1..16).contains(&tag.len()) && is_tag(tag) && text.len() > tag.len() + 24
        })
    };
    text.split(|byte| !byte.is_ascii_hexdigit()).any(|run| run.len() >= SHORTEST_HEX_DIGEST)
        && !text.starts_with(b"$HEX[")
        || tagged(b'$', b'$')
        || tagged(b'{', b'}')
        || text.starts_with(b"pbkdf2_")
}

pub fn may_be_base64(text: &[u8]) -> bool {
    let digits = text.strip_suffix(b"==").or(text.strip_suffix(b"=")).unwrap_or(text);
    text.len().is_multiple_of(4)
        && digits.iter().all(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(byte))
}
