//! Signs that a file is not a list of passwords.

use std::collections::HashMap;

use memchr::memmem;

use super::{ambiguous, share};
use crate::columns::Header;
use crate::shape::{holds_host, is_email, is_hash, is_name, may_be_base64};
use crate::{Error, Layout, line, names_password};

/// What may stand between a name and its password, beside a colon and the delimiters of CSV.
const SEPARATORS: [&str; 10] = ["=", "  ", " - ", " – ", "->", "--", "...", "：", "，", "；"];
/// What people put inside a password, and so may be in every line of a list, as in `Summer#24`.
const USUAL_SYMBOLS: &str = " .@_-!#$%&*+?";
/// The quotes and brackets that may be around each line.
const PAIRS: [&str; 9] = ["''", "<>", "[]", "()", "``", "“”", "„“", "‘’", "«»"];

/// Whether this start of a text opens a JSON object, or an array of objects or strings.
pub fn is_json(head: &[u8]) -> bool {
    let mut marks = head.iter().filter(|byte| !byte.is_ascii_whitespace());
    let opens = matches!(
        (marks.next(), marks.next()),
        (Some(b'{'), Some(b'"')) | (Some(b'['), Some(b'"' | b'{' | b'['))
    );
    // A random password may start so too, but does not go on so.
    opens
        && [&b"\":"[..], b"\" :", b"\",", b"\"]"].iter().any(|it| memmem::find(head, it).is_some())
}

/// Refuses the text formats that are known by their start.
pub fn expect_lines(head: &[u8]) -> Result<(), Error> {
    const AS_CSV: &str = "export the passwords as CSV";
    const DECRYPT: &str = "decrypt it into a pipe, and give - as the file";
    let head = head.trim_ascii_start().to_ascii_lowercase();
    let starts = |starts: &[&str]| starts.iter().any(|start| head.starts_with(start.as_bytes()));
    let (what, remedy) = if is_json(&head) {
        ("JSON", AS_CSV)
    } else if starts(&["<?xml", "<keepassfile", "<!doctype", "<html", "<table"]) {
        ("XML or HTML", "export the passwords as CSV, or give the KeePass database itself")
    } else if starts(&["['", "{'"]) {
        ("a program's printout", AS_CSV)
    } else if starts(&["```"]) {
        ("a Markdown code block", "remove the lines with ```")
    } else if starts(&["%pdf-", "{\\rtf"]) {
        ("a PDF or RTF document", AS_CSV)
    } else if starts(&["-----begin ", "age-encryption.org/", "$ansible_vault;", "u2fsdgvkx1"]) {
        ("encrypted", DECRYPT)
    } else {
        return Ok(());
    };
    Err(Error::OtherFormat { what, remedy })
}

/// Refuses lines that share a structure.
pub fn expect_plain(lines: &[&[u8]]) -> Result<(), Error> {
    let lines: Vec<_> = lines.iter().copied().filter(|it| !line::is_comment(it)).collect();
    let lines = &lines[..];
    let most = |fits: &dyn Fn(&[u8]) -> bool| lines.len() > 1 && share(lines, |it| fits(it)) > 0.66;
    let common = |fits: &dyn Fn(&[u8]) -> bool| is_common(lines, |it| fits(it));
    let after_name = |mark: &str, line: &[u8]| {
        memmem::find(line, mark.as_bytes()).is_some_and(|at| is_name(&line[..at]))
    };
    let not_a_list = |why| Err(Error::NotAList(why));

    if share(lines, |it| is_labelled_password(it)) > 0.02 {
        return not_a_list("it has lines such as \"Password: …\"");
    }
    if common(&|it| {
        it.split(|&byte| byte == b':').next().is_some_and(is_hash) && it.contains(&b':')
    }) {
        return ambiguous("the lines start with a hash and a colon", "--layout potfile");
    }
    expect_no_hashes(lines.iter().copied())?;
    if most(&is_marked_up) {
        return not_a_list("its lines are indented, padded, numbered or marked up");
    }
    if common(&|it| memmem::find(it, b"://").is_some()) {
        return not_a_list("its lines hold web addresses");
    }
    if common(&|it| after_name(":", it))
        || lines.len() > 2 && share(lines, |it| it.contains(&b':')) > 0.9
    {
        return ambiguous(
            "the lines have a colon, as in user:password or hash:password",
            "--layout user-password or --layout potfile",
        );
    }
    if common(&|it| words(it).any(is_email)) {
        return not_a_list("its lines hold e-mail addresses");
    }
    // Few passwords hold a host by chance, so two accounts of four lines each are enough.
    let hosts = lines.iter().filter(|it| holds_host(it)).count();
    if common(&holds_host) || hosts > 1 && hosts * 4 >= lines.len() {
        return not_a_list("its lines hold web or e-mail addresses");
    }
    if SEPARATORS.iter().any(|mark| common(&|it| after_name(mark, it)))
        || commonest_mark(lines).is_some_and(|mark| most(&|it| first_mark(it) == Some(mark)))
    {
        return not_a_list("its lines are split into a name and a value");
    }
    // Among many passwords some have a digit; among many phrases, hardly any.
    let has_digits = common(&|it| it.iter().any(u8::is_ascii_digit));
    if has_digits && most(&|it| words(it).count() > 1)
        || lines.len() < 50 && most(&|it| words(it).count() == 2)
    {
        return not_a_list("its lines have several words, which may be names and a password");
    }
    // As in `.netrc`: `login ada password …`.
    let has_label =
        |line: &[u8]| words(line).skip(1).any(|it| names_password(&String::from_utf8_lossy(it)));
    if lines.first().is_some_and(|it| is_spaced_header(it)) || most(&has_label) {
        return not_a_list("its columns are separated by spaces");
    }
    Ok(())
}

/// The first unusual character of a line, if it stands between two others.
fn first_mark(line: &[u8]) -> Option<char> {
    let line = str::from_utf8(line).ok()?;
    let (at, mark) =
        line.char_indices().find(|&(_, c)| !c.is_alphanumeric() && !USUAL_SYMBOLS.contains(c))?;
    (at > 0 && at + mark.len_utf8() < line.len()).then_some(mark)
}

fn commonest_mark(lines: &[&[u8]]) -> Option<char> {
    let mut counts = HashMap::<char, usize>::new();
    for mark in lines.iter().filter_map(|line| first_mark(line)) {
        *counts.entry(mark).or_default() += 1;
    }
    counts.into_iter().max_by_key(|&(_, count)| count).map(|(mark, _)| mark)
}

/// Refuses a text that blank lines or rules cut into small blocks, such as site, user and password.
pub fn expect_no_blocks(sample: &[&[u8]]) -> Result<(), Error> {
    let blocks = sample.split(|line| line.trim_ascii().iter().all(|byte| b"-=_".contains(byte)));
    let has_name = |block: &&[&[u8]]| block.iter().any(|it| !it.iter().all(u8::is_ascii_digit));
    let sizes: Vec<_> = blocks.filter(has_name).map(<[_]>::len).collect();
    // A few stray blank lines cut a short list into blocks too, but not into equal ones.
    let equal = sizes.len() > 2 && (2..=8).any(|size| share(&sizes, |&it| it == size) > 0.7);
    if equal || sizes.len() > 3 && share(&sizes, |it| (2..=8).contains(it)) > 0.7 {
        return Err(Error::NotAList("its lines come in blocks, which may each be an account"));
    }
    Ok(())
}

/// Refuses `user:password` lines that have a further field, which would join the password.
pub fn expect_pairs(lines: &[&[u8]]) -> Result<(), Error> {
    let pairs = lines.iter().filter(|it| !line::is_comment(it));
    let pairs = pairs.filter_map(|it| line::split(Layout::UserPassword, it));
    let passwords: Vec<_> = pairs.map(|(_, password)| password).collect();
    expect_no_hashes(passwords.iter().copied())?;
    if share(&passwords, |it| it.contains(&b':')) > 0.5 {
        return ambiguous(
            "most lines have several colons, as in site:user:password",
            "--layout potfile, which reads what follows the last",
        );
    }
    Ok(())
}

/// Refuses a table's password column if it holds something other than the passwords as they are.
pub fn expect_bare(passwords: &[&[u8]]) -> Result<(), Error> {
    expect_no_hashes(passwords.iter().copied())?;
    let most =
        |fits: fn(&[u8]) -> bool| passwords.len() > 1 && share(passwords, |it| fits(it)) > 0.66;
    let what = if most(|it| it.ends_with(b" ")) {
        "padded with spaces"
    } else if most(|it| it.starts_with(b"'") || it.starts_with(b"=\"")) {
        "marked as text for a spreadsheet"
    } else if most(|it| String::from_utf8_lossy(it).chars().all(|c| "*•●".contains(c))) {
        "masked"
    } else {
        return Ok(());
    };
    Err(Error::AlteredPasswords(what))
}

fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|&byte| byte == b' ').filter(|word| !word.is_empty())
}

/// Whether too many rows fit for chance. About one random password in thirty has a given separator
/// after what could be a name.
pub fn is_common<T>(rows: &[T], fits: impl Fn(&T) -> bool) -> bool {
    let count = rows.iter().filter(|row| fits(row)).count();
    count * 2 > rows.len()
        || count >= 3 && count * 3 >= rows.len()
        || count >= 5 && count * 5 > rows.len()
}

/// Refuses passwords that are mostly hashes, alone or among fields as in `/etc/shadow`, or Base64.
pub fn expect_no_hashes<'a>(passwords: impl Iterator<Item = &'a [u8]>) -> Result<(), Error> {
    let passwords: Vec<_> = passwords.filter(|it| !it.is_empty()).collect();
    let has_hash = |it: &&[u8]| it.split(|&byte| byte == b':').any(is_hash);
    let is_account_file =
        |it: &&[u8]| memchr::memchr_iter(b':', it).count() >= 5 && it.ends_with(b"::");
    // Only its padding tells Base64 from random letters and digits.
    let encoded = share(&passwords, |it| may_be_base64(it)) > 0.9
        && is_common(&passwords, |it| it.ends_with(b"="));
    if encoded || share(&passwords, |it| has_hash(it) || is_account_file(it)) > 0.5 {
        Err(Error::Hashes)
    } else {
        Ok(())
    }
}

/// Whether a line is `Password: …`, `"password" = …` or the like.
fn is_labelled_password(line: &[u8]) -> bool {
    let label = memchr::memchr2(b':', b'=', line).map(|at| String::from_utf8_lossy(&line[..at]));
    label.is_some_and(|label| label.rsplit([' ', '_', '.']).chain([&*label]).any(names_password))
}

/// Whether a line is a header such as `Site Login Password`.
fn is_spaced_header(line: &[u8]) -> bool {
    let record = words(line).collect();
    let header = Header::new(&record);
    header.places(None).first().is_some_and(|&password| header.is_likely(password))
}

fn is_marked_up(line: &[u8]) -> bool {
    let unnumbered = &line[line.iter().take_while(|byte| byte.is_ascii_digit()).count()..];
    ["  ", "\t", "- ", "* ", "• "].iter().any(|mark| line.starts_with(mark.as_bytes()))
        || unnumbered.len() < line.len()
            && (unnumbered.starts_with(b". ") || unnumbered.starts_with(b") "))
        || line.ends_with(b" ")
        || line.ends_with(b"\t")
        || PAIRS.iter().map(|pair| pair.split_at(pair.ceil_char_boundary(1))).any(
            |(open, close)| line.starts_with(open.as_bytes()) && line.ends_with(close.as_bytes()),
        )
}
