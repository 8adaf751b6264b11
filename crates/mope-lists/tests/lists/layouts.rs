use mope_lists::{Cause, Encoding, Layout, Options, PairReader, Reader};

use crate::{
    PASSWORDS, passwords, read, sample_bytes, sample_entries, saved_forms, skipped, with_layout,
};

const EXPORTS: [&str; 12] = [
    "1password",
    "bitwarden",
    "bitwarden-organisation",
    "chrome",
    "firefox",
    "keepass",
    "keepassxc",
    "lastpass",
    "proton",
    "roboform",
    "safari",
    "zoho",
];

fn sample(name: &str) -> String {
    String::from_utf8(sample_bytes(name)).unwrap()
}

fn with_delimiter(text: &str, delimiter: u8, quoting: csv::QuoteStyle) -> String {
    let mut writer = csv::WriterBuilder::new()
        .flexible(true)
        .delimiter(delimiter)
        .quote_style(quoting)
        .from_writer(Vec::new());
    for record in csv::ReaderBuilder::new()
        .flexible(true)
        .has_headers(false)
        .from_reader(text.as_bytes())
        .records()
    {
        writer.write_record(&record.unwrap()).unwrap();
    }
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

#[test]
fn every_export_gives_the_same_entries_however_it_is_saved() {
    for name in EXPORTS {
        let clean = sample(&format!("{name}.csv"));
        let mut expected = sample_entries();
        expected.iter_mut().filter(|_| name == "firefox").for_each(|entry| entry.2.clear());
        let (header, rows) = clean.split_once('\n').unwrap();
        let semicolons = with_delimiter(&clean, b';', csv::QuoteStyle::Necessary);
        let texts = [
            format!("My passwords, March\n,,,\n{clean},,,\n"),
            format!("{}\n{rows}", header.to_uppercase()),
            format!("Passwords,,,\n{clean}"),
            format!("sep=;\n{semicolons}"),
            with_delimiter(&clean, b'\t', csv::QuoteStyle::Always),
            semicolons,
            clean,
        ];
        for (index, text) in texts.iter().enumerate() {
            for (form, bytes) in saved_forms(text) {
                let found = read(&bytes, &Options::default()).unwrap();
                assert_eq!(found, expected, "{name}, text {index}, {form}");
            }
        }
    }
}

#[test]
fn every_list_gives_the_same_entries_however_it_is_saved() {
    for (name, options, counts) in [
        ("plain.txt", Options::default(), [1, 1, 1]),
        ("counted.tsv", Options::default(), [120, 7, 1]),
        ("count-last.tsv", Options::default(), [120, 7, 1]),
        ("uniq.txt", Options::default(), [120, 7, 1]),
        ("hashes.pot", with_layout(Layout::Potfile), [1, 1, 1]),
    ] {
        for (form, bytes) in saved_forms(&sample(name)) {
            let found = read(&bytes, &options).unwrap();
            let found: Vec<_> = found.iter().map(|entry| (entry.0.as_str(), entry.1)).collect();
            assert_eq!(found, Vec::from_iter(PASSWORDS.into_iter().zip(counts)), "{name}, {form}");
        }
    }
}

#[test]
fn keepers_rows_need_no_header() {
    let clean = sample("keeper.csv");
    for text in [with_delimiter(&clean, b';', csv::QuoteStyle::Necessary), clean] {
        for (form, bytes) in saved_forms(&text) {
            assert_eq!(read(&bytes, &Options::default()).unwrap(), sample_entries(), "{form}");
        }
    }
    let like_a_header = "Notes,Mail,user,password,,,\nHome,Shop,ada,owl,https://shop.example,,\n";
    assert_eq!(passwords(like_a_header, &Options::default()), ["password", "owl"]);
    assert_eq!(passwords(",Door,,owl,,,\n", &with_layout(Layout::Keeper)), ["owl"]);
}

#[test]
fn headers_are_read_in_many_languages() {
    for header in [
        "Dienst;Benutzername;Kennwort",
        "Nom;Nom d'utilisateur;Mot de passe",
        "TÍTULO;USUARIO;CONTRASEÑA",
        "Nome;Usuário;Senha",
        "Название;Логин;Пароль",
        "名称;用户名;密码",
        "タイトル;ユーザー名;パスワード",
        "제목;아이디;비밀번호",
        "网站名称;登录账号;登录密码",
        "BAŞLIK;KULLANICI ADI;ŞİFRE",
        "Dienst / Service;Benutzer / User;Passwort / Password",
        "Name [Required];User (e-mail);Password (case sensitive)",
    ] {
        let found = read(format!("{header}\nPost;ada;owl\n").as_bytes(), &Options::default());
        assert_eq!(found.unwrap(), [("owl".into(), 1, "Post".into(), "ada".into(), "".into())]);
    }
}

#[test]
fn a_plain_heading_comes_before_one_with_a_remark() {
    let text = "Name,Password (old),Password\nMail,owl,elk\n";
    assert_eq!(passwords(text, &Options::default()), ["elk"]);
    let old = Options { column: Some("Password (old)".into()), ..Options::default() };
    assert_eq!(passwords(text, &old), ["owl"]);
}

#[test]
fn a_word_above_numbers_or_addresses_is_a_header() {
    assert_eq!(passwords("who,password\nada@mail.example,owl\n", &Options::default()), ["owl"]);
    assert_eq!(passwords("password,strength\nowl,1\nelk,0\n", &Options::default()), ["owl", "elk"]);
}

#[test]
fn passphrases_are_a_plain_list() {
    let lines = ["walrus gherkin tundra", "correct horse battery staple 7", "fern-quilt-ladder"];
    assert_eq!(passwords(lines.join("\n"), &Options::default()), lines);
}

#[test]
fn joined_exports_are_each_read_by_their_own_header() {
    let joined = sample("chrome.csv") + &sample("keepassxc.csv");
    let twice = [sample_entries(), sample_entries()].concat();
    assert_eq!(read(joined.as_bytes(), &Options::default()).unwrap(), twice);
}

#[test]
fn quoted_fields_may_run_past_the_header() {
    let text = "name,password\n\"Mail\",\"o\"\"wl\",\"PIN\",\"4711\"\n";
    assert_eq!(passwords(text, &Options::default()), ["o\"wl"]);
}

#[test]
fn a_single_column_has_a_header_only_in_a_file_named_as_a_table() {
    let text = "Password\nowl\n\"a,b\"\n";
    let named = |name: &str| Options::default().for_file(name.as_ref());
    assert_eq!(passwords(text, &named("staff.CSV")), ["owl", "a,b"]);
    for text in
        ["Staff report\n\nPassword\nowl\n \na;b,c\nelk\n", "Password,\nowl,\n\"a;b,c\",\nelk,\n"]
    {
        assert_eq!(passwords(text, &named("staff.csv")), ["owl", "a;b,c", "elk"]);
    }
    assert_eq!(skipped(text, &named("staff.csv")), [(Cause::Header, vec![1])]);
    assert_eq!(passwords(text, &named("top.txt")), ["Password", "owl", "\"a,b\""]);
}

#[test]
fn a_pair_splits_at_its_first_colon() {
    let text = "# staff\nada:owl:elk\nben: yak \n";
    let found = read(text.as_bytes(), &with_layout(Layout::UserPassword)).unwrap();
    let found: Vec<_> = found.iter().map(|entry| (&*entry.3, &*entry.0)).collect();
    assert_eq!(found, [("ada", "owl:elk"), ("ben", "yak")]);
}

#[test]
fn no_part_of_a_hash_joins_its_password() {
    let text = "$BLAKE2$41fc:1033:letmein\n$krb5asrep$23$ada@X:3e15$0a:owl\n$2b$05$abc:elk:yak\n";
    assert_eq!(passwords(text, &with_layout(Layout::Potfile)), ["letmein", "owl", "elk:yak"]);
}

#[test]
fn keepass_escapes_with_backslashes() {
    let header = sample("keepass.csv").lines().next().unwrap().to_owned();
    for (field, password) in [(r#"a\"b\\"#, r#"a"b\"#), (r#"a""b\c"#, r#"a"b\c"#)] {
        let text = format!("{header}\n\"Mail\",\"ada\",\"{field}\",\"\",\"two\n\"\n");
        assert_eq!(passwords(text, &Options::default()), [password]);
    }
}

#[test]
fn a_space_after_each_comma_of_the_header_belongs_to_the_comma() {
    let text = "name, password\nMail, owl\nBank,  elk \nShop, \"a, b\"\n";
    assert_eq!(passwords(text, &Options::default()), ["owl", " elk ", "a, b"]);
}

#[test]
fn so_does_a_space_after_each_comma_of_every_entry() {
    let text = "name,user,password\nMail, ada, owl\nBank, ben, elk\n";
    assert_eq!(passwords(text, &Options::default()), ["owl", "elk"]);
}

#[test]
fn passwords_may_all_have_one_usual_symbol() {
    for lines in [["Owl#24", "Elk#7", "Yak#1"], ["owl.elk", "yak.fern", "ada.byron"]] {
        assert_eq!(passwords(lines.join("\n"), &Options::default()), lines);
    }
}

#[test]
fn a_plain_list_may_hold_anything() {
    let odd =
        ["password", "password,1", "user,password", "3\tcats", "12 monkeys", "a:b", " a ", "\"x"];
    for first in odd {
        let lines =
            [&[first][..], &["owl"; 12], &["x\u{2028}y\u{85}"], &odd, &["$HEX[zz]"]].concat();
        assert_eq!(passwords(lines.join("\n"), &Options::default()), lines, "{first}");
    }
}

#[test]
fn hex_is_decoded_once_and_never_in_literal_text_or_csv() {
    let escaped = "$HEX[244845585b34315d]";
    assert_eq!(passwords(escaped, &Options::default()), ["$HEX[41]"]);
    assert_eq!(passwords(escaped, &with_layout(Layout::Literal)), [escaped]);
    assert_eq!(passwords(format!("name,password\nx,{escaped}"), &Options::default()), [escaped]);
}

#[test]
fn counts_are_told_from_numeric_passwords() {
    for text in [
        "9\t1111\n5\t2580\n",
        "1111\t9\n2580\t5\n",
        "count\tpassword\n9\t1111\n5\t2580\n",
        "Password,Count\n1111,9\n2580,5\n",
    ] {
        let found = read(text.as_bytes(), &Options::default()).unwrap();
        let found: Vec<_> = found.iter().map(|entry| (entry.0.as_str(), entry.1)).collect();
        assert_eq!(found, [("1111", 9), ("2580", 5)], "{text:?}");
    }
}

#[test]
fn a_column_is_chosen_by_name_or_number() {
    let column = |name: &str| Options { column: Some(name.into()), ..Options::default() };
    let german = "Name;Kennwort\nPost;eule\nBank;igel\n";
    assert_eq!(passwords(german, &column("KENNWORT")), ["eule", "igel"]);
    assert_eq!(passwords(german, &column("2")), ["eule", "igel"]);
    assert_eq!(passwords("ada,password\nbob,igel\n", &column("2")), ["password", "igel"]);
    assert_eq!(passwords("Router,user,password\n", &column("3")), ["password"]);
    assert_eq!(passwords("Password\neule\n", &with_layout(Layout::Csv)), ["eule"]);
    assert_eq!(passwords("\"Password\"\n\"eule\"\n", &Options::default()), ["eule"]);
}

#[test]
fn an_entry_knows_the_line_it_starts_on() {
    let text = sample("chrome.csv");
    let mut reader = Reader::new(text.as_bytes(), &Options::default()).unwrap();
    let lines = std::iter::from_fn(|| reader.next_entry().unwrap().map(|entry| entry.line));
    assert_eq!(Vec::from_iter(lines), [2, 4, 5]);
}

#[test]
fn pairs_are_read_however_they_are_saved() {
    for (form, bytes) in saved_forms("old\tnew\n12\t\"13 \nowl\t$HEX[6f09]\n") {
        let mut reader = PairReader::new(&bytes[..], Encoding::default()).unwrap();
        let next = || reader.next_pair().unwrap().map(|pair| format!("{}>{}", pair.old, pair.new));
        assert_eq!(Vec::from_iter(std::iter::from_fn(next)), ["12>\"13 ", "owl>o\t"], "{form}");
    }
}
