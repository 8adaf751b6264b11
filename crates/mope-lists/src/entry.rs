//! What a row of a file holds, whatever the file's format.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use crate::roles::{self, Role};
use crate::{Cause, site};

/// A password with what the file says about it. Details that it lacks are empty.
///
/// There is no `Debug`, so that a password cannot reach a log.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Entry<'a> {
    /// The password. Only an [audit](crate::Purpose::Audit) is given a login with an empty one.
    pub password: &'a str,
    /// How many accounts have it: at least 1.
    pub count: u64,
    /// The line that the entry starts on, or its place in a vault, from 1.
    pub line: u64,
    /// The entry's name in a password manager.
    pub title: &'a str,
    /// The user name, or else the e-mail address.
    pub user: &'a str,
    /// The site's address, or several.
    pub site: &'a str,
    /// Every name, e-mail address and host, each followed by a newline.
    pub details: &'a str,
    /// Its value in the column that [`Options::group_by`](crate::Options::group_by) names.
    pub group: &'a str,
    /// A hash that the copies of one account share, if the file says whose password this is.
    pub account: Option<u64>,
    /// It is in the recycle bin, and counted as skipped. Only an audit is given such an entry, so
    /// that it can keep the password out of its reports.
    pub deleted: bool,
}

impl<'a> Entry<'a> {
    /// What an attacker knows of the account: every name, e-mail address and host.
    pub fn account_details(&self) -> Vec<&'a str> {
        self.details.lines().filter(|detail| !detail.is_empty()).collect()
    }
}

/// What a line, or a CSV record, held.
#[derive(Clone, Copy)]
pub enum Row<'a> {
    /// A password.
    Entry(Entry<'a>),
    /// Nothing at all, on this line.
    Blank(u64),
    /// No password, on this line and for this reason.
    Skipped(u64, Cause),
}

impl<'a> Row<'a> {
    /// The line that the row starts on, from 1.
    pub fn line(self) -> u64 {
        match self {
            Self::Entry(Entry { line, .. }) | Self::Blank(line) | Self::Skipped(line, _) => line,
        }
    }

    /// The entry, if the row has one.
    pub fn entry(self) -> Option<Entry<'a>> {
        if let Self::Entry(entry) = self { Some(entry) } else { None }
    }
}

/// A row's count once its text is in an [`EntryBuffer`], `None` if it is blank, or why it is skipped.
pub(crate) type Outcome = Result<Option<u64>, Cause>;

/// The owned text of one entry, which a reader fills again for each row.
#[derive(Default)]
pub(crate) struct EntryBuffer {
    pub password: String,
    title: String,
    user: String,
    site: String,
    details: String,
    pub group: String,
    account: Option<u64>,
    /// Whether an empty password is a login's, and not a note's or a card's.
    pub is_login: bool,
    pub deleted: bool,
}

/// What password managers call the items that are not logins.
const OTHER_KINDS: [&str; 8] =
    ["note", "securenote", "card", "creditcard", "identity", "alias", "sshkey", "passkey"];

impl EntryBuffer {
    pub fn entry(&self, line: u64, count: u64) -> Entry<'_> {
        let Self { password, title, user, site, details, group, account, deleted, .. } = self;
        let (account, deleted) = (*account, *deleted);
        Entry { password, count, line, title, user, site, details, group, account, deleted }
    }

    /// Describes the account by these fields, of which the first of each role is the one shown.
    pub fn describe<'a>(&mut self, fields: impl IntoIterator<Item = (Role, &'a str)>) {
        for text in [&mut self.title, &mut self.user, &mut self.site, &mut self.details] {
            text.clear();
        }
        (self.deleted, self.is_login) = (false, true);
        for (role, field) in fields.into_iter().map(|(role, field)| (role, field.trim())) {
            if field.is_empty() || is_reference(field) {
                continue;
            }
            let add = |detail: &str| self.details.extend([detail.trim(), "\n"]);
            match role {
                Role::Site => site::hosts(field).for_each(add),
                Role::Title => field.lines().for_each(add),
                Role::User | Role::Detail => field.split([',', ';', '\n']).for_each(add),
                Role::Group => self.deleted = is_recycle_bin(field),
                Role::Kind => {
                    self.is_login = !OTHER_KINDS.contains(&roles::simplify(field).as_str())
                }
                _ => {}
            }
            let shown = match role {
                Role::Title => &mut self.title,
                Role::User => &mut self.user,
                Role::Site => &mut self.site,
                _ => continue,
            };
            if shown.is_empty() {
                shown.push_str(field);
            }
        }
        // LastPass gives its notes and folders these addresses.
        let has_site = !matches!(self.site.as_str(), "" | "http://" | "http://sn" | "http://group");
        self.is_login &= has_site || !self.user.is_empty();
        let host = site::hosts(&self.site).next().filter(|_| has_site).unwrap_or_default();
        // A user name at a host is one account, whatever its entries are called.
        let title = if host.is_empty() || self.user.is_empty() { &self.title } else { "" };
        self.account = (!host.is_empty() || !title.is_empty())
            .then(|| hash([host, title, &self.user].map(str::to_lowercase)));
    }

    pub fn is_named(&self) -> bool {
        !self.details.is_empty()
    }

    /// For an entry with a user name but no title or site. Other fields may tell two such accounts
    /// apart, so a copy must be the same in all of them.
    pub fn identify_by(&mut self, whole_row: impl Hash) {
        if self.account.is_none() && !self.user.is_empty() {
            self.account = Some(hash(whole_row));
        }
    }

    /// Takes the password field of a password manager's entry, once that has been described.
    pub fn set_password(&mut self, field: &str) -> Outcome {
        field.clone_into(&mut self.password);
        // Firefox keeps the keys of its own account as a login.
        if is_reference(field) || self.site.starts_with("chrome://") {
            Err(Cause::NoPassword)
        } else {
            Ok(Some(1))
        }
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

/// Whether KeePass would fill the field in from another entry.
fn is_reference(field: &str) -> bool {
    let tail = |(at, _)| field.get(at..at + "{REF:".len());
    field.match_indices('{').filter_map(tail).any(|tail| tail.eq_ignore_ascii_case("{REF:"))
}

/// Whether a path such as `Root/Recycle Bin/Old` is in the bin, as KeePassXC's translations name it.
fn is_recycle_bin(path: &str) -> bool {
    const NAMES: &str = "Recycle Bin|Papierkorb|Corbeille|Papelera|Papelera de reciclaje|Cestino|\
        Lixeira|Reciclagem|Prullenbak|Kosz|Koš|Papperskorg|Papperskorgen|Papirkurv|\
        Roskakori|Lomtár|Kuka|Paperera|Coș de gunoi|Çöp Kutusu|Geri Dönüşüm Kutusu|Κάδος Ανακύκλωσης|\
        Корзина|Смітник|Кошик|Кошче|סל המיחזור|سلة المهملات|Keranjang Sampah|Thùng rác|ถังขยะ|\
        回收站|回收桶|資源回收筒|ゴミ箱|ごみ箱|휴지통|Trash";
    path.split('/')
        .take(2)
        .any(|group| NAMES.split('|').any(|name| name.eq_ignore_ascii_case(group)))
}
