//! What counts as a password, and what is known of its account.

use mope_lists::{Cause, Error, Layout, Options, Reader};

use crate::{for_audit, passwords, read, skipped};

#[test]
fn references_browser_keys_and_the_recycle_bin_are_no_passwords() {
    let export = "Group,Title,Username,Password,URL\n\
        Root,Mail,ada,owl,\n\
        Root,Clone,ada,{REF:P@I:46C9B1FFBD4ABC4BBB260C6190BAD20C},\n\
        Root,,ada,{\"kSync\":1},chrome://FirefoxAccounts\n\
        Root/Recycle Bin/Shops,Old,ada,elk,\n\
        Stamm/Papierkorb,Alt,ada,igel,\n\
        Root/Town/Recycle Bin,Collection days,ada,yak,\n";
    assert_eq!(passwords(export, &Options::default()), ["owl", "yak"]);
    let causes = [(Cause::NoPassword, vec![3, 4]), (Cause::Deleted, vec![5, 6])];
    assert_eq!(skipped(export, &for_audit()), causes);
}

#[test]
fn an_audit_is_given_blank_logins_but_no_notes() {
    let export = "type,name,url,username,password\n\
        login,Router,,admin,\n\
        identity,Me,,ada,\n\
        ,Note,http://sn,,\n\
        ,Folder,,,\n\
        ,Camera,http://192.0.2.1,,\n";
    let titles = read(export.as_bytes(), &for_audit()).unwrap().into_iter().map(|it| it.2);
    assert_eq!(Vec::from_iter(titles), ["Router", "Camera"]);
    assert!(passwords(export, &Options::default()).is_empty());
    assert_eq!(passwords("Employee,Password\nAda,\nBen,owl\n", &for_audit()), ["", "owl"]);
    let pairs = Options { layout: Some(Layout::UserPassword), ..for_audit() };
    assert_eq!(passwords("ada:\nben:owl\n", &pairs), ["", "owl"]);
}

#[test]
fn a_row_that_cannot_be_read_stops_an_audit_and_is_counted_otherwise() {
    for (row, cause, remedy) in [
        (&b"Soci\xe9t\xe9,ada,123456"[..], Cause::Undecodable, "--encoding windows-1252"),
        (b"Shop;ada;123456", Cause::Malformed, "does not fit"),
        (b"Shop,ada,#NAME?", Cause::Overwritten, "spreadsheet"),
        (b"Shop,ada,#NOM?", Cause::Overwritten, "spreadsheet"),
        (b"Shop,ada,1.23457E+11", Cause::Overwritten, "spreadsheet"),
    ] {
        let export = [b"name,username,password\nMail,ada,owl\n", row].concat();
        assert_eq!(skipped(&export, &Options::default()), [(cause, vec![3])]);
        let message = read(&export, &for_audit()).unwrap_err().to_string();
        assert!(message.contains("line 3") && message.contains(remedy), "{message}");
    }
    let header = read(b"Usuario;Contrase\xf1a\nada;owl\n", &for_audit());
    assert!(matches!(header, Err(Error::Undecodable(1))));
}

#[test]
fn addresses_are_known_by_their_looks_where_no_header_names_them() {
    let rows = "https://shop.example/,ada@mail.example,owl\n";
    let third = Options { column: Some("3".into()), ..Options::default() };
    let expected =
        ("owl".into(), 1, "".into(), "ada@mail.example".into(), "https://shop.example/".into());
    for (text, options) in
        [(format!("Where,Who,Password\n{rows}"), Options::default()), (rows.into(), third)]
    {
        assert_eq!(read(text.as_bytes(), &options).unwrap(), std::slice::from_ref(&expected));
    }
}

#[test]
fn every_name_and_address_is_an_account_detail() {
    let export = "name,url,email,username,password,Last name,Work e-mail,username2,notes\n\
        Shop,\"https://a.example/in, https://u:p@b.example\",\"x@c.example, y@d.example\",ada,owl,Byron,z@e.example,lady,no\n";
    let mut reader = Reader::new(export.as_bytes(), &Options::default()).unwrap();
    let details = reader.next_entry().unwrap().unwrap().account_details().join(" ");
    assert_eq!(
        details,
        "Shop ada x@c.example y@d.example a.example b.example Byron z@e.example lady"
    );
}
