//! A table's header, and reading an entry from the columns that it names.

use crate::entry::{EntryBuffer, Outcome};
use crate::record::Record;
use crate::roles::{self, Role};
use crate::shape::is_address;
use crate::{Cause, Error, line};

/// Column names that are also common as an entry's title or user name.
const ALSO_VALUES: [&str; 16] = [
    "user", "login", "mail", "email", "account", "service", "server", "system", "site", "website",
    "host", "app", "name", "usuario", "benutzer", "correo",
];

/// A record read as column names.
pub struct Header<'a> {
    record: &'a Record,
    names: Vec<String>,
}

impl<'a> Header<'a> {
    pub fn new(record: &'a Record) -> Self {
        let names = record.fields().map(|field| roles::heading(&String::from_utf8_lossy(field)));
        Self { record, names: names.collect() }
    }

    /// The places of the column with this name, or else of those with a password's usual names.
    pub fn places(&self, name: Option<&str>) -> Vec<usize> {
        let name = name.map(roles::simplify);
        let wanted = |found: &str| match &name {
            Some(name) => name == found,
            None => matches!(roles::find(found), Some((Role::Password | Role::Labelled, _))),
        };
        let places = |names: &[String]| -> Vec<_> {
            (0..names.len()).filter(|&index| wanted(&names[index])).collect()
        };
        // `Password` comes before `Password (old)`.
        let whole = self.record.fields().map(|it| roles::simplify(&String::from_utf8_lossy(it)));
        let exact = places(&whole.collect::<Vec<_>>());
        if exact.is_empty() { places(&self.names) } else { exact }
    }

    /// The names, beside the password column's, that exports use.
    fn familiar(&self, password: usize) -> impl Iterator<Item = &str> {
        let others = self.names.iter().enumerate().filter(move |&(index, _)| index != password);
        others.map(|(_, name)| name.as_str()).filter(|name| roles::find(name).is_some())
    }

    /// Whether any field is an address, a number or a date, and so no column's name.
    pub fn has_data(&self) -> bool {
        let unfamiliar =
            self.record.fields().zip(&self.names).filter(|it| roles::find(it.1).is_none());
        unfamiliar.map(|(field, _)| field.trim_ascii()).any(|field| {
            let numeric = field.first().is_some_and(u8::is_ascii_digit) && field.is_ascii();
            is_address(field) || numeric && !field.iter().any(u8::is_ascii_alphabetic)
        })
    }

    /// Whether this is a header whatever stands around it: an entry does not have two names of
    /// columns beside its password, unless they are such as `Mail` and `user`.
    pub fn is_certain(&self, password: usize) -> bool {
        let familiar = self.familiar(password).count();
        let telling = self.familiar(password).any(|name| !ALSO_VALUES.contains(&name));
        telling && (familiar > 2 || familiar == 2 && !self.has_data())
    }

    /// Whether this, as a table's first row, is its header. `Router,user,password` is not.
    pub fn is_likely(&self, password: usize) -> bool {
        if self.is_certain(password) {
            return true;
        }
        let familiar = self.familiar(password).count();
        let named = self.names.get(password).is_some_and(|name| roles::find(name).is_some());
        if self.has_data() || familiar + usize::from(named) < 2 {
            return false;
        }
        let initials = || {
            let texts = self.record.fields().filter_map(|field| str::from_utf8(field).ok());
            texts.filter_map(|text| text.chars().find(|c| c.is_alphabetic()))
        };
        let all_familiar = familiar + 1 >= self.record.filled();
        let (lower, upper) =
            (initials().any(char::is_lowercase), initials().any(char::is_uppercase));
        let telling = || self.familiar(password).filter(|name| !ALSO_VALUES.contains(name));
        let names_login = |name| matches!(roles::find(name), Some((Role::User | Role::Site, _)));
        // A header's names are capitalised alike, which those of `Phone,admin,password` are not.
        let signs = [!upper, telling().next().is_some(), all_familiar || familiar > 1];
        !lower || telling().any(names_login) || signs.iter().filter(|&&sign| sign).count() > 1
    }

    pub fn is_keepass(&self) -> bool {
        self.names == ["account", "loginname", "password", "website", "comments"]
    }

    pub fn columns(&self, password: usize) -> Columns {
        let found = self.names.iter().enumerate().filter(|&(index, _)| index != password);
        let found = found.filter_map(|(index, name)| Some((roles::guess(name)?, index)));
        let mut found: Vec<_> = found.collect();
        found.sort_by_key(|&((role, rank), _)| (role as u8, rank));
        let role_of = |index: usize| Some(roles::find(self.names.get(index)?)?.0);
        let named = self.names.iter().rposition(|name| !name.is_empty());
        let open_ended = named.and_then(role_of) == Some(Role::CustomFields);
        Columns {
            width: (!open_ended).then_some(self.names.len()),
            password,
            labelled: role_of(password) == Some(Role::Labelled),
            blur: self.names == ["domain", "label", "username", "email", "password"],
            has_header: true,
            group: None,
            others: found.into_iter().map(|((role, _), index)| (role, index)).collect(),
        }
    }
}

/// Where a table keeps what.
#[derive(Clone, Default)]
pub struct Columns {
    /// How many fields a record may have, unless any number of custom fields may follow.
    pub width: Option<usize>,
    pub password: usize,
    /// Whether the password column holds lines of `Label:value`.
    labelled: bool,
    /// Blur writes `undefined` in an empty field.
    blur: bool,
    has_header: bool,
    /// By role, and within a role the best first.
    others: Vec<(Role, usize)>,
    /// The column to group by, as the user named it, and its place.
    group: Option<(String, usize)>,
}

impl Columns {
    /// The columns of a table with no header.
    pub fn unnamed(password: usize, width: usize) -> Self {
        Self { width: Some(width), password, ..Self::default() }
    }

    pub fn keeper() -> Self {
        let others = vec![(Role::Title, 1), (Role::User, 2), (Role::Site, 4)];
        Self { password: 3, others, ..Self::default() }
    }

    /// Gives a column a role, unless its name has given it one.
    pub fn add_if_unknown(&mut self, role: Role, column: usize) {
        if column != self.password && self.others.iter().all(|&(_, known)| known != column) {
            self.others.push((role, column));
        }
    }

    /// Reads each entry's group from the column with this name or number.
    pub fn group_by(&mut self, column: &str, header: Option<&Record>) -> Result<(), Error> {
        let header = header.map(Header::new);
        let named = header.as_ref().and_then(|it| it.places(Some(column)).first().copied());
        let numbered = || {
            let place = column.parse::<usize>().ok()?.checked_sub(1)?;
            self.width.is_none_or(|width| place < width).then_some(place)
        };
        let place = named.or_else(numbered).ok_or(Error::NoGroupColumn)?;
        let role = header.and_then(|it| roles::guess(it.names.get(place)?));
        if place == self.password || matches!(role, Some((Role::Password | Role::Labelled, _))) {
            return Err(Error::GroupedByPassword);
        }
        self.group = Some((column.to_owned(), place));
        Ok(())
    }

    /// The place of the count.
    pub fn count(&self) -> Option<usize> {
        self.others.iter().find(|(role, _)| *role == Role::Count).map(|&(_, index)| index)
    }

    /// Reads the record on this line. If it is another header, as where two exports were joined,
    /// the rows below are read by it.
    pub fn read(
        &mut self,
        record: &Record,
        line: u64,
        out: &mut EntryBuffer,
    ) -> Result<Outcome, Error> {
        if self.has_header
            && let Some(mut columns) = further_header(record)
        {
            if let Some((column, _)) = &self.group {
                columns.group_by(column, Some(record))?;
            }
            *self = columns;
            return Ok(Ok(None));
        }
        if let Some(expected) = self.width
            && (expected..record.width()).any(|index| record.has(index))
            && !(self.has_header && record.is_fully_quoted())
        {
            return Err(Error::TooManyFields { line, found: record.width(), expected });
        }
        Ok(self.take(record, out))
    }

    fn take(&self, record: &Record, out: &mut EntryBuffer) -> Outcome {
        if record.is_blank() {
            return Ok(None);
        }
        let text = |index| match record.get(index).unwrap_or_default() {
            b"undefined" if self.blur => Ok(""),
            field => str::from_utf8(field).map_err(|_| Cause::Undecodable),
        };
        record.get(self.password).ok_or(Cause::Malformed)?;
        let mut password = text(self.password)?;
        let read = self
            .others
            .iter()
            .filter(|(role, _)| !matches!(role, Role::Other | Role::CustomFields));
        let fields = read.map(|&(role, index)| Ok((role, text(index)?)));
        let mut fields = fields.collect::<Result<Vec<_>, _>>()?;
        if self.labelled {
            let pairs = std::mem::take(&mut password).lines().filter_map(|it| it.split_once(':'));
            for (label, value) in pairs {
                match roles::guess(&roles::simplify(label)) {
                    Some((Role::Password, _)) => password = value,
                    role => fields.extend(role.map(|(role, _)| (role, value))),
                }
            }
        }
        out.describe(fields);
        out.identify_by(record);
        if let Some((_, place)) = self.group {
            text(place)?.trim().clone_into(&mut out.group);
        }
        // Where no column is for a user name or a site, any name stands for a login.
        if !self.labelled && !self.others.iter().any(|it| matches!(it.0, Role::User | Role::Site)) {
            out.is_login = out.is_named();
        }
        let once = out.set_password(password)?;
        if is_spreadsheet_damage(password) {
            return Err(Cause::Overwritten);
        }
        let Some(index) = self.count() else { return Ok(once) };
        // pandas and R write whole numbers as `68.0`.
        let whole = |field: &[u8]| line::count(field.strip_suffix(b".0").unwrap_or(field));
        record.get(index).and_then(whole).map(Some).ok_or(Cause::Malformed)
    }
}

/// Whether a spreadsheet took the password for a formula or a long number, and saved its result.
fn is_spreadsheet_damage(field: &str) -> bool {
    // Excel's errors in its major languages. Most passwords that start with `=` give the first.
    const ERRORS: &str = "#NAME? #NOM? #¿NOMBRE? #NOME? #NAAM? #NAZWA? #NÁZEV? #NAMN? #NAVN? \
        #NIMI? #NÉV? #AD? #ИМЯ? #VALUE! #WERT! #VALEUR! #¡VALOR! #VALOR! #VALORE! #WAARDE! #ЗНАЧ! \
        #REF! #BEZUG! #¡REF! #DIV/0! #N/A #NUM! #ERROR!";
    match field.as_bytes() {
        [b'1'..=b'9', b'.' | b',', digits @ .., b'E', b'+', b'0'..=b'9', b'0'..=b'9'] => {
            digits.iter().all(u8::is_ascii_digit)
        }
        // LibreOffice's.
        [b'E', b'r', b'r', b':', b'5', b'0'..=b'9', b'0'..=b'9'] => true,
        [b'#', ..] => ERRORS.split(' ').any(|error| error == field),
        _ => false,
    }
}

/// The columns that a record names, if it is surely a header.
fn further_header(record: &Record) -> Option<Columns> {
    // Most rows are ruled out here, without a look-up.
    let is_word = |field: &[u8]| {
        let plain =
            |byte: &u8| !byte.is_ascii() || byte.is_ascii_alphabetic() || b" _-".contains(byte);
        (2..32).contains(&field.len()) && field.iter().all(plain)
    };
    let words = record.fields().filter(|field| is_word(field)).count();
    let has_gap = || (1..record.filled()).any(|index| !record.has(index));
    if words < 3 || 2 * words <= record.filled() || has_gap() {
        return None;
    }
    let header = Header::new(record);
    let [password] = header.places(None)[..] else { return None };
    (header.is_certain(password) && !header.has_data()).then(|| header.columns(password))
}
