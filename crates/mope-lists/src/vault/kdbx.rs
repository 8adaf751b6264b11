//! KeePass databases.

use std::fs::File;
use std::io;

use keepass::db::{DatabaseOpenError, Entry};
use keepass::error::DatabaseKeyError;
use keepass::{Database, DatabaseKey};

use super::Loaded;
use crate::roles::{self, Role};
use crate::{Error, Options};

pub fn read(bytes: &[u8], options: &Options) -> Result<Vec<Loaded>, Error> {
    let database = Database::parse(bytes, key(options)?).map_err(|error| match error {
        DatabaseOpenError::Key(DatabaseKeyError::IncorrectKey)
        | DatabaseOpenError::Cryptography(_) => Error::WrongKey,
        _ => Error::OtherFormat {
            what: "a KeePass database that did not open",
            remedy: "check the password, or save it again as KDBX 4",
        },
    })?;
    let bin = database.recycle_bin().map(|group| group.id());
    let mut loaded = Vec::new();
    // Depth first, in the order that KeePass shows.
    let mut stack = vec![(database.root().id(), false)];
    while let Some((id, in_bin)) = stack.pop() {
        let Some(group) = database.group(id) else { continue };
        let in_bin = in_bin || bin == Some(id);
        for entry in group.entries() {
            loaded.push(load(loaded.len(), &entry, in_bin));
        }
        let children: Vec<_> = group.group_ids().collect();
        stack.extend(children.into_iter().rev().map(|id| (id, in_bin)));
    }
    Ok(loaded)
}

fn key(options: &Options) -> Result<DatabaseKey, Error> {
    let remedy = "export what is needed from it as CSV";
    let ask =
        options.ask_password.ok_or(Error::OtherFormat { what: "a KeePass database", remedy })?;
    let mut key = DatabaseKey::new();
    if let Some(path) = &options.key_file {
        let read = File::open(path).and_then(|mut file| key.with_keyfile(&mut file));
        key = read.map_err(|error| io::Error::other(format!("{}: {error}", path.display())))?;
    }
    // A database that has only a key file has no password, not an empty one.
    let password = ask()?;
    Ok(if password.is_empty() && !key.is_empty() { key } else { key.with_password(&password) })
}

fn load(place: usize, entry: &Entry, in_bin: bool) -> Loaded {
    let standard = [(Role::Title, "Title"), (Role::User, "UserName"), (Role::Site, "URL")];
    let is_custom = |name: &&String| standard.iter().all(|(_, standard)| standard != name);
    let mut custom: Vec<_> = entry.fields.keys().filter(is_custom).collect();
    custom.sort();
    let custom =
        custom.into_iter().filter_map(|name| match roles::guess(&roles::simplify(name))?.0 {
            Role::Site => Some((Role::Site, name.as_str())),
            Role::Title | Role::User | Role::Detail => Some((Role::Detail, name.as_str())),
            _ => None,
        });
    let fields = standard
        .into_iter()
        .chain(custom)
        .filter_map(|(role, name)| Some((role, entry.get(name)?)));
    let mut loaded = Loaded::item(place, fields, entry.get_password().unwrap_or(""), in_bin);
    // A login with a passkey needs no password.
    loaded.buffer.is_login &= !entry.fields.keys().any(|name| name.starts_with("KPEX_PASSKEY"));
    loaded
}
