//! Bitwarden's JSON: an export, or the output of `bw list items`.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::Loaded;
use crate::Error;
use crate::roles::Role;

#[derive(Deserialize)]
struct Export {
    encrypted: Option<bool>,
    items: Option<Vec<Item>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Item {
    /// Required, since it tells Bitwarden's items from other programs'.
    #[serde(rename = "type")]
    kind: u8,
    name: String,
    login: Option<Login>,
    deleted_date: Option<String>,
}

/// The [`Item::kind`] of a login.
const LOGIN: u8 = 1;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Login {
    username: Option<String>,
    password: Option<String>,
    uris: Option<Vec<Uri>>,
    fido2_credentials: Option<Vec<IgnoredAny>>,
}

#[derive(Deserialize)]
struct Uri {
    uri: Option<String>,
}

const OTHER_JSON: Error =
    Error::OtherFormat { what: "JSON, but not Bitwarden's", remedy: "export the passwords as CSV" };

pub fn read(json: &[u8]) -> Result<Vec<Loaded>, Error> {
    if let Err(error) = str::from_utf8(json) {
        let line = memchr::memchr_iter(b'\n', &json[..error.valid_up_to()]).count();
        return Err(Error::Undecodable(line as u64 + 1));
    }
    let export = if json.trim_ascii_start().starts_with(b"[") {
        serde_json::from_slice(json).map(|items| Export { encrypted: None, items })
    } else {
        serde_json::from_slice(json)
    };
    let export = export.map_err(|error| {
        let cut = Error::OtherFormat {
            what: "JSON that is cut short or damaged",
            remedy: "export it again",
        };
        if error.is_data() { OTHER_JSON } else { cut }
    })?;
    if export.encrypted == Some(true) {
        return Err(Error::OtherFormat {
            what: "an encrypted export",
            remedy: "pipe in an open one, as from `bw export --format json --raw`, and give - as the file",
        });
    }
    export.items.ok_or(OTHER_JSON)?.into_iter().enumerate().map(load).collect()
}

fn load((place, item): (usize, Item)) -> Result<Loaded, Error> {
    if item.kind == LOGIN && item.login.is_none() {
        return Err(OTHER_JSON);
    }
    let login = item.login.unwrap_or_default();
    let sites = login.uris.iter().flatten().filter_map(|it| Some((Role::Site, it.uri.as_deref()?)));
    let names = [(Role::Title, &*item.name), (Role::User, login.username.as_deref().unwrap_or(""))];
    let password = login.password.as_deref().unwrap_or("");
    let mut loaded =
        Loaded::item(place, names.into_iter().chain(sites), password, item.deleted_date.is_some());
    // A login with a passkey needs no password.
    loaded.buffer.is_login &= login.fido2_credentials.is_none_or(|keys| keys.is_empty());
    Ok(loaded)
}
