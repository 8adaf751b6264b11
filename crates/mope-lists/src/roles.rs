//! What a column holds, going by its name.

use std::collections::HashMap;
use std::sync::LazyLock;

/// What a column holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Password,
    Title,
    User,
    Site,
    /// A name or an e-mail address that an attacker may know, but that does not name the entry.
    Detail,
    Count,
    /// KeePassXC's path of groups, which tells of the recycle bin.
    Group,
    /// Whether the entry is a login, a note or a card.
    Kind,
    /// Custom fields, which as the last column may run on over any number of others.
    CustomFields,
    /// Zoho Vault's lines of `Label:value`, the password among them.
    Labelled,
    /// Nothing that is read, but a sign that the row is a header.
    Other,
}

/// Each role's names as [`simplify`] leaves them: English first, and the best first.
const NAMES: [(Role, &str); 11] = [
    (
        Role::Password,
        "password loginpassword passwords pwd passwd pass pw passphrase userpassword \
         temporarypassword temppassword initialpassword currentpassword accountpassword passwordvalue \
         wifipassword initialpasswort startpasswort \
         plaintextpassword cleartextpassword passwort passwörter kennwort motdepasse motsdepasse \
         mdp contraseña contrasena contraseñas clave contrasenya senha senhas palavrapasse \
         wachtwoord paswoord slaptažodis parole parool hasło haslo heslo geslo lozinka jelszó parola parolă şifre sifre lösenord \
         adgangskode kodeord passord salasana κωδικός κωδικος κωδικόςπρόσβασης пароль пароли парола \
         лозинка 密码 登录密码 初始密码 登入密碼 初期パスワード 패스워드 گذرواژه סיסמא পাসওয়ার্ড \
         密碼 口令 パスワード 비밀번호 암호 كلمةالمرور كلمةالسر رمزعبور סיסמה पासवर्ड รหัสผ่าน \
         mậtkhẩu katasandi katalaluan",
    ),
    (
        Role::Title,
        "title name entryname itemname passwordname secretname label account service application \
         app system device ssid network titel bezeichnung dienst anbieter zugang konto anwendung titre nom compte \
         título titulo nombre servicio cuenta nome serviço conta titolo servizio naam tytuł nazwa \
         serwis název namn navn nimi başlık название имя сервис назва 名称 名稱 标题 標題 名前 \
         タイトル サービス サービス名 サイト名 网站名称 平台 사이트명 palvelu tjänst név 제목 이름 الاسم العنوان שם nama tên",
    ),
    (
        Role::User,
        "username loginusername loginname userid loginid user login samaccountname accountname \
         userprincipalname upn benutzername benutzer nutzername nutzer anmeldename identifiant \
         nomdutilisateur utilisateur usuario nombredeusuario usuário nomedeusuário utilizador \
         nomeutente utente gebruikersnaam gebruiker użytkownik nazwaużytkownika uživatel \
         felhasználónév användarnamn brugernavn brukernavn käyttäjätunnus kullanıcı kullanıcıadı \
         логин пользователь имяпользователя логін користувач 用户名 用户 账号 帐号 账户 帳號 \
         使用者名稱 ユーザー名 ユーザーid ログインid アカウント 아이디 사용자 사용자이름 \
         usernamevalue inlognaam uživatelskéjméno meno felhasználó käyttäjänimi kasutajanimi vartotojas \
         utilizator numeutilizator χρήστης χρηστης όνομαχρήστη потребител корисник імякористувача 登录名 \
         登录账号 帳戶 ユーザ名 계정 نامکاربری यूज़रनेम ব্যবহারকারীরনাম tàikhoản \
         اسمالمستخدم שםמשתמש उपयोगकर्तानाम ชื่อผู้ใช้ namapengguna tênđăngnhập email emailaddress mail emailadresse \
         courriel correo correoelectrónico почта 邮箱 メールアドレス 이메일",
    ),
    (
        Role::Site,
        "url urls loginuri loginurl loginurls originurl website websiteaddress webaddress site uri passwordurl \
         secreturl link domain hostname host server webseite internetadresse siteweb lien sitio \
         sitioweb página sito strona webbplats сайт ссылка 网址 网站 網址 網站 サイト 사이트 \
         웹사이트 الموقع אתר situs",
    ),
    (
        Role::Detail,
        "firstname lastname fullname displayname givenname surname nickname employee staff person owner member customer client student vendor provider company \
         vorname nachname firma kunde mitarbeiter cliente empleado сотрудник фио ονομα όνομα \
         prénom apellido apellidos sobrenome cognome achternaam imię \
         nazwisko фамилия 姓名 氏名",
    ),
    (Role::Count, "count frequency occurrences"),
    (Role::Group, "group"),
    (Role::Kind, "type"),
    (Role::CustomFields, "rffields rffieldsv2 customfields fields extrafields"),
    (Role::Labelled, "secretdata"),
    (
        Role::Other,
        "notes note comments comment description extra folder grouping category tags department id remarks details info status role date created modified changed expires phone location port ip \
         totp pin notiz notizen bemerkung kommentar remarques commentaire notas observações notities \
         uwagi заметки примечание комментарий 备注 備註 メモ 備考 메모",
    ),
];

const REMARKS: [char; 3] = ['(', '[', '（'];
const ALTERNATIVES: [char; 2] = ['/', '\n'];

/// A name in lower case, without spaces or punctuation.
pub fn simplify(name: &str) -> String {
    // By way of capitals, Turkish `ı` and Greek `ς` fold as their capitals do.
    let folded = name.chars().flat_map(char::to_uppercase).flat_map(char::to_lowercase);
    folded.filter(|c| c.is_alphanumeric()).collect()
}

/// A column's heading, [simplified](simplify). A known name loses a remark or a translation after
/// it, as in `Password (case sensitive)` and `Passwort / Password`.
pub fn heading(text: &str) -> String {
    let whole = simplify(text);
    if !text.contains(REMARKS) && !text.contains(ALTERNATIVES) || find(&whole).is_some() {
        return whole;
    }
    let names = text.split(REMARKS).next().unwrap_or(text).trim().split(ALTERNATIVES).map(simplify);
    let known: Option<Vec<_>> = names.map(|name| Some((find(&name)?.0 as u8, name))).collect();
    known.and_then(|known| known.into_iter().min()).map_or(whole, |(_, name)| name)
}

/// The role of a [simplified](simplify) name that exports use, and its rank: lower is better.
pub fn find(name: &str) -> Option<(Role, usize)> {
    static ROLES: LazyLock<HashMap<String, (Role, usize)>> = LazyLock::new(|| {
        let names = NAMES.iter().flat_map(|&(role, names)| {
            names.split(' ').enumerate().map(move |(rank, name)| (simplify(name), (role, rank)))
        });
        names.collect()
    });
    ROLES.get(name).copied()
}

/// As [`find`], and also for further names and addresses, such as `username2` or `Work e-mail`.
pub fn guess(name: &str) -> Option<(Role, usize)> {
    find(name).or_else(|| {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let ends_with = |ends: &[&str]| ends.iter().any(|end| stem.ends_with(end));
        let role = match find(stem) {
            Some((Role::Site, _)) => Role::Site,
            Some((Role::Title | Role::User | Role::Detail, _)) => Role::Detail,
            _ if ends_with(&["url", "website"]) => Role::Site,
            _ if ends_with(&["name", "mail", "mailaddress"]) => Role::Detail,
            _ => return None,
        };
        Some((role, usize::MAX))
    })
}

/// Whether this is a word for "password", in any of the languages that headers are read in.
pub fn names_password(word: &str) -> bool {
    matches!(find(&simplify(word)), Some((Role::Password, _)))
}
