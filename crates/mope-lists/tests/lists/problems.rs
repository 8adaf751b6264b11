use std::io::{self, Read};

use mope_lists::{Cause, Encoding, Error, Layout, MAX_LINE_BYTES, Options, PairReader, Reader};

use crate::{for_audit, gzip, passwords, read};

#[test]
fn a_doubtful_file_gets_a_message_that_names_the_remedy_and_no_password() {
    for (text, remedy) in [
        ("ada,s3cret\nbob,s3cret\n", "--column"),
        ("Name;Login;Geheimwort\nPost;ada;s3cret\n", "--column"),
        ("s3cret\ts3cret1\nowl\towl2\n", "--column"),
        ("1\tada\ts3cret\n2\tbob\ts3cret\n", "--column"),
        ("aa11:s3cret\nbb22:s3cret\n", "--layout potfile"),
        ("# staff\n# private\nada:s3cret\nben:owl\n", "--layout user-password"),
        ("ada,s3cret", "--column"),
        ("Router,user,password\nShop,ada,s3cret\n", "--column 3 if it is an entry"),
        ("Bank,ada,s3cret\nName,Username,Password\nShop,ada,owl\n", "move it to the top"),
        ("Shop,ada,s3cret,\"a\nb\nc\nd\"\nBank,ada,owl,\n", "--column"),
        ("Shop,s3cret\nBank,ada,owl\nMail,a,ada,elk\n", "different numbers of fields"),
        ("ada\t123456\nben\t1234\n", "--column 2"),
        ("Shop\nLogin: ada\nPassword: s3cret\n\n---\nBank\n", "Password: …"),
        (
            "https://shop.example\nada\ns3cret\nhttps://b.example\nada\nowl\nhttp://c\na\nb",
            "web addresses",
        ),
        ("ada@mail.example s3cret\n", "e-mail"),
        ("Shop - ada - s3cret\nBank - ada - owl\n", "a name and a value"),
        ("ada s3cret\nben owl\n", "several words"),
        ("Site Login Password\nShop ada s3cret\n", "separated by spaces"),
        ("| Name | Password |\n|---|---|\n| Shop | s3cret |\n", "drawn"),
        ("5f4dcc3b5aa765d61d8327deb882cf99\n", "hashes"),
        ("user,password\nada,$2b$12$abcdefghijklmnopqrstuvs3cret0123456789\n", "hashes"),
        ("<html><td>s3cret</td></html>", "HTML"),
        ("-----BEGIN PGP MESSAGE-----\ns3cret\n", "decrypt"),
        ("\u{85}\x01\x0c\x03\x12\x7fs3cret\x1b\x02\x05", "not a text file"),
        ("s3cret \nowl \n", "padded"),
        ("Shop,Login,,,Site|2|https://shop.example,User|7|ada,Password|8|s3cret\n", "--column"),
        ("shop ada s3cret\nbank ben owl7\n", "several words"),
        ("machine a login ada password s3cret\nmachine b login ada password owl\n", "spaces"),
        ("ada/s3cret\nben/owl\n", "a name and a value"),
        ("账号：ada\n密码：s3cret\n", "a name and a value"),
        ("Shop\ns3cret\n\nBank\nowl\n\nMail\nelk\n", "blocks"),
        ("user | password | name\nada  | s3cret   | Shop\nben  | owl      | Bank\n", "padded"),
        ("name,password\nShop,'s3cret\nBank,'0012\n", "marked as text"),
        ("name,password\nShop,******\nBank,******\n", "masked"),
        ("```csv\ns3cret\n```\n", "Markdown"),
        ("Shop ada s3cret\nMy old bank ben owl7\nMail elk9\n", "several words"),
        ("shop.com\nada\ns3cret\nbank.de\nben\nowl\n192.0.2.1\nroot\nelk\n", "addresses"),
        ("Shop\nada@mail.example\ns3cret\n\nBank\nada@mail.example\nowl\n", "addresses"),
        ("ada→s3cret\nben→owl\n", "a name and a value"),
        ("ada\u{a0}s3cret\nben\u{a0}owl\n", "a name and a value"),
        ("“s3cret”\n“owl”\n", "marked up"),
        ("Shop\ns3cret\n---\nBank\nben\nowl\n---\nMail\nelk\n---\nDoor\nada\nyak\n", "blocks"),
        ("name,password\nShop,czNjcmV0MQ==\nBank,b3dsNw==\n", "encoded"),
        ("user,password\nada,md5$s3cret$5f4dcc3b5aa765d61d8327deb882cf99\n", "hashes"),
        ("Phone,admin,password\nShop,ada,s3cret\n", "--column 3 if it is an entry"),
        ("1,Ada,Byron,Sales,ada.byron,,s3cret\n2,Ben,Ross,Sales,ben.ross,,owl\n", "--column"),
        ("1,Ada,Byron,Sales,corp.example,s3cret\n2,Ben,Ross,Sales,corp.example,owl\n", "--column"),
        ("12 s3cret\n7 owl\n", "--layout uniq"),
        ("s3cret   12\nowl   7\nelk   2\n", "--layout count-last"),
        ("9\t8\n7\t6\n", "--layout counted"),
        ("My list\n9\ts3cret\n7\towl\n", "--layout counted"),
        ("{\n  \"password\": \"s3cret\"\n}\n", "JSON"),
        ("<?xml version=\"1.0\"?>\n<s3cret/>\n", "XML"),
        ("s\x003\0c\0r\0e\0t\0", "--encoding utf-16le"),
        ("name,password,Password\na,s3cret,b\n", "two password columns"),
        ("name,password\na,s3cret,more\n", "line 2 has 3 fields"),
        ("name,password\na,\"s3cret\nb,owl\n", "line 2 is not closed"),
        ("name,password\na,\"s3cret\nb,\"owl\"\n", "line 2 is not closed"),
    ] {
        let message = read(text.as_bytes(), &Options::default()).expect_err(text).to_string();
        assert!(message.contains(remedy) && !message.contains("s3cret"), "{text:?}: {message}");
    }
}

#[test]
fn a_site_before_a_pair_does_not_make_the_user_name_part_of_the_password() {
    let pairs = Options { layout: Some(Layout::UserPassword), ..for_audit() };
    let message = read(b"shop:ada:owl\nbank:ben:elk\n", &pairs).unwrap_err().to_string();
    assert!(message.contains("--layout potfile"), "{message}");
    let one = read(b"ada:owl\nben:elk\nhttps://shop.example:ada:yak\n", &pairs);
    assert!(matches!(one, Err(Error::Malformed(3))));
}

#[test]
fn lines_that_do_not_decode_are_reported_by_number() {
    let bytes = b"owl\ncaf\xe9\n$HEX[e9]\n\xef\xbf\xbd\n";
    let mut reader = Reader::new(&bytes[..], &Options::default()).unwrap();
    while reader.next_entry().unwrap().is_some() {}
    assert_eq!(Vec::from_iter(reader.skipped().iter()), [(Cause::Undecodable, 2, &[2, 3][..])]);
    assert_eq!(
        reader.skipped().to_string(),
        "skipped 2 lines that did not decode (see --encoding): lines 2, 3"
    );
    assert_eq!(passwords(bytes, &Options::default()), ["owl", "\u{fffd}"]);
    let latin = Options { encoding: "latin1".parse().unwrap(), ..Options::default() };
    assert_eq!(passwords(&bytes[..18], &latin), ["owl", "café", "é"]);
}

#[test]
fn an_endless_line_or_record_is_refused() {
    let endless = b"owl\n".chain(io::repeat(b'x'));
    let mut reader = Reader::new(endless, &Options::default()).unwrap();
    assert!(reader.next_entry().is_ok());
    assert!(matches!(reader.next_entry(), Err(Error::LineTooLong(2))));

    let endless = b"name,url,password\na,b,\"".chain(io::repeat(b'\n'));
    let mut reader = Reader::new(endless, &Options::default()).unwrap();
    assert!(matches!(reader.next_entry(), Err(Error::LineTooLong(2))));

    let longest = "x".repeat(MAX_LINE_BYTES);
    assert_eq!(passwords(format!("{longest}\r\n"), &Options::default()), [longest]);
}

#[test]
fn a_cut_gzip_file_is_an_error() {
    let whole = gzip(b"owl\nelk\n");
    assert!(matches!(read(&whole[..whole.len() - 3], &Options::default()), Err(Error::Gzip)));
}

#[test]
fn a_pair_has_exactly_two_columns() {
    for (text, columns) in [("a\tb\nc\n", 1), ("a\tb\nada\tc\td\n", 3)] {
        let mut reader = PairReader::new(text.as_bytes(), Encoding::default()).unwrap();
        assert!(reader.next_pair().is_ok());
        let outcome = reader.next_pair();
        assert!(matches!(outcome, Err(Error::NotAPair { line: 2, found }) if found == columns));
    }
}
