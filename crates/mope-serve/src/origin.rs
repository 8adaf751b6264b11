//! Which web pages may call the server.

use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;

use axum::http::uri::{Authority, Uri};
use axum::http::{HeaderMap, HeaderValue, header};

/// A site whose pages may call the server, such as `https://example.org`, or `*` for all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin(String);

impl FromStr for Origin {
    type Err = &'static str;

    /// Brings an origin to the form in which browsers send it.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "an origin is a scheme and a host, such as https://example.org";
        if text == "*" {
            return Ok(Self(text.into()));
        }
        let uri: Uri = text.to_ascii_lowercase().parse().map_err(|_| EXPECTED)?;
        let (Some(scheme), Some(host), "/", None) =
            (uri.scheme_str(), uri.host(), uri.path(), uri.query())
        else {
            return Err(EXPECTED);
        };
        Ok(Self(match (scheme, uri.port_u16()) {
            (_, None) | ("http", Some(80)) | ("https", Some(443)) => format!("{scheme}://{host}"),
            (_, Some(port)) => format!("{scheme}://{host}:{port}"),
        }))
    }
}

/// Where a request comes from.
pub(crate) enum Caller {
    /// A program, or the server's own page.
    Own,
    /// A page of this allowed origin.
    Allowed(HeaderValue),
    /// Any other page.
    Foreign,
}

pub(crate) struct Guard {
    allowed: Vec<Origin>,
    on_loopback: bool,
}

impl Guard {
    pub fn new(allowed: Vec<Origin>, address: SocketAddr) -> Self {
        Self { allowed, on_loopback: address.ip().is_loopback() }
    }

    pub fn caller(&self, headers: &HeaderMap) -> Caller {
        let Some(origin) = headers.get(header::ORIGIN) else { return Caller::Own };
        if self.allowed.iter().any(|Origin(allowed)| allowed == "*" || allowed == origin) {
            return Caller::Allowed(origin.clone());
        }
        let authority = origin.to_str().ok().and_then(|origin| origin.split_once("://"));
        match (authority, headers.get(header::HOST)) {
            (Some((_, page)), Some(host)) if page == host && self.is_own(page) => Caller::Own,
            _ => Caller::Foreign,
        }
    }

    /// Any site can point its own name at loopback, and would then pass for the server's page.
    fn is_own(&self, authority: &str) -> bool {
        !self.on_loopback
            || authority.parse::<Authority>().is_ok_and(|authority| {
                let host = authority.host().trim_matches(['[', ']']);
                host == "localhost" || host.parse::<IpAddr>().is_ok()
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn origins_take_the_form_that_browsers_send() {
        for (typed, sent) in [
            ("https://Example.org/", "https://example.org"),
            ("https://example.org:443", "https://example.org"),
            ("http://localhost:5173", "http://localhost:5173"),
        ] {
            assert_eq!(typed.parse(), Ok(Origin(sent.into())));
        }
        for wrong in ["example.org", "https://example.org/login", ""] {
            assert!(wrong.parse::<Origin>().is_err(), "{wrong}");
        }
    }
}
