//! An audit in sentences, which the page and the terminal share.

use mope::{CrackTimes, Standard};
use mope_report::text::{count, counted, percent, power_in_words, shorten};

use crate::findings::Finding;
use crate::policies::REASONS;
use crate::since::{Changed, Changes, Progress};
use crate::summary::Portion;
use crate::trial::PolicyEffect;
use crate::{Change, Entry, Summary};

/// The most columns that a name takes.
const NAME_WIDTH: usize = 100;

pub const TIMES: &str = "Times are for a thief with a site's well-stored hashes, who tries ten \
    thousand guesses a second.";
pub const THE_REST: &str = "A CSV report, from -o entries.csv, has every entry.";
pub const YARDSTICK: &str = "A minimum score cannot be judged by the score, so each policy is judged \
    by the passwords that several accounts in this file share. A good one lets few of those through, \
    and troubles few other accounts.";

pub fn accounts(number: u64) -> String {
    counted(number, "account", "accounts")
}

pub fn date(date: chrono::NaiveDate) -> String {
    date.format("%-d %B %Y").to_string()
}

fn part(part: Portion) -> String {
    format!("{} ({})", count(part.accounts), percent(part.share))
}

fn has(number: u64) -> &'static str {
    if number == 1 { "has" } else { "have" }
}

/// Says that a list is cut short, if it is.
pub fn first_of(shown: usize, total: u64, things: &str) -> Option<String> {
    let (first, all) = (count(shown as u64), count(total));
    ((shown as u64) < total).then(|| format!("These are the first {first} of {all} {things}."))
}

impl Summary<'_> {
    pub(super) fn size(&self) -> String {
        let distinct = counted(self.distinct, "different password", "different passwords");
        match counted(self.entries, "entry", "entries") {
            entries if self.entries == self.accounts => format!("{entries}, {distinct}"),
            _ => format!("{}, {distinct}", accounts(self.accounts)),
        }
    }

    /// The paragraphs that a report opens with.
    pub(super) fn opening(&self) -> Vec<String> {
        let (weak, reused) = (self.weak, self.reuse.portion);
        let mut state = format!(
            "On {}, {} of {} had a weak password, and {} had one that another account also uses.",
            date(self.date),
            part(weak),
            accounts(self.accounts),
            part(reused),
        );
        let lists =
            [self.breached.map(|_| "in a breach"), self.blocklisted.map(|_| "on the blocklist")];
        let lists: String = lists.into_iter().flatten().map(|it| format!(", or {it}")).collect();
        state += &format!(" Weak means blank, or found in under a million guesses{lists}.");

        let mut paragraphs = vec![state, self.next_step()];
        paragraphs.extend(self.since.as_ref().map(|since| self.progress_text(since)));
        paragraphs.extend(self.trial.policy_file.as_ref().map(|file| {
            let weak = (!file.uses_score).then(|| {
                format!(
                    " It would accept {} with a weak one.",
                    accounts(file.effect.weak_accepted.accounts)
                )
            });
            format!(
                "Your policy file {}{}",
                self.effect_text(&file.effect),
                weak.unwrap_or_default()
            )
        }));
        paragraphs
    }

    fn next_step(&self) -> String {
        let breaches = if self.breached.is_none() { " Breaches were not checked." } else { "" };
        if self.findings.total == 0 {
            return if self.all_read {
                format!("Nothing needs changing.{breaches}")
            } else {
                format!(
                    "No entry that was read has a fault, but the audit {}.{breaches}",
                    self.skipped_text
                )
            };
        }
        let [high, medium, low] = self.priorities.all().map(|it| it.accounts);
        let steps = [(high, "now"), (medium, "soon"), (low, "when convenient")];
        let steps = steps.into_iter().filter(|&(number, _)| number > 0);
        let steps: Vec<_> =
            steps.map(|(number, when)| format!("{} {when}", accounts(number))).collect();
        let start = match self.findings.listed.iter().find(|it| !it.worst.blank) {
            Some(first) if first.accounts > 1 => {
                format!(" Start with the one password that opens {}.", accounts(first.accounts))
            }
            _ => String::new(),
        };
        let blank = match self.blank.accounts {
            0 => String::new(),
            number => format!(" {} {} no password at all.", accounts(number), has(number)),
        };
        format!("Change the passwords of {}.{start}{blank}{breaches}", list(&steps))
    }

    fn progress_text(&self, Progress { earlier, changes }: &Progress) -> String {
        let then = earlier.date.map_or("the earlier audit".into(), date);
        let mut text = format!(
            "Since {then}, accounts with a weak password have gone from {} to {}.",
            part(earlier.weak),
            part(self.weak)
        );
        let Some(changes) = changes else {
            return text + " One of the audits has no names, so only the totals are compared.";
        };
        let kinds = [
            (changes.fixed.accounts, "fixed"),
            (changes.newly_weak.accounts, "newly weak"),
            (changes.still_weak.accounts, "still weak"),
        ];
        let others = [
            (changes.missing.accounts, "no longer in the file"),
            (changes.unknown.accounts, "that cannot be compared"),
        ];
        let kinds = kinds.into_iter().chain(others.into_iter().filter(|it| it.0 > 0));
        let kinds: Vec<_> =
            kinds.map(|(number, kind)| format!("{} {kind}", count(number))).collect();
        text += &format!(" That is {}.", list(&kinds));
        if !earlier.complete {
            text += " The earlier report names only some of its weak entries.";
        }
        text
    }

    /// A warning, if a change may be the audit's and not the password's.
    pub(super) fn progress_caveat(&self) -> Option<&'static str> {
        self.since.as_ref().filter(|since| !since.earlier.same_checks).map(|_| {
            "The two audits used different meters or lists, so an entry may have changed sides \
             without a new password."
        })
    }

    fn effect_text(&self, effect: &PolicyEffect) -> String {
        let refused =
            format!("would refuse the passwords of {} of the accounts", part(effect.refused));
        match self.reuse.portion.accounts {
            0 => refused + ".",
            shared => format!(
                "{refused}. Of the {} that share a password, it would let {} through.",
                count(shared),
                count(effect.shared_accepted.accounts)
            ),
        }
    }

    /// The recommended policy, what it would refuse, and why it was chosen.
    pub(super) fn recommendation(&self) -> Vec<String> {
        let recommended = &self.trial.recommended;
        let score = recommended.rule.min_score.unwrap_or_default();
        let mut paragraphs = vec![format!(
            "Ask for at least {} characters and a score of {score} out of 4, and refuse what is \
             common, listed or made of account details. That {}",
            recommended.rule.least_length(),
            self.effect_text(&recommended.effect),
        )];
        let mut why = if recommended.measured {
            "It is the mildest policy tried that refuses nearly as many of this file's shared \
             passwords as the strictest."
        } else {
            "This file has too few shared passwords to choose between policies, so this is a default."
        }
        .to_owned();
        if recommended.rule.standard == Some(Standard::NistMfa) {
            why += " It assumes a second factor: without one, NIST asks for 15 characters.";
        }
        let passing = recommended.effect.shared_accepted.accounts;
        if passing > 0 {
            let advice =
                "a shared password that only a blocklist would stop, so put any default on yours";
            why += &format!(" {} {} {advice}.", accounts(passing), has(passing));
        }
        paragraphs.push(why);
        paragraphs
    }
}

/// `a, b and c`.
fn list(items: &[String]) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
}

/// The name that an entry goes by, and what else tells it from others.
pub fn label(names: [&str; 3], line: Option<u64>) -> (String, String) {
    let [title, user, site] = names;
    let site = if site.eq_ignore_ascii_case(title) { "" } else { site };
    let names = if title.is_empty() { [site, user, ""] } else { [title, user, site] };
    let names = names.into_iter().filter(|name| !name.is_empty());
    let mut parts =
        names.map(|it| shorten(it, NAME_WIDTH)).chain(line.map(|it| format!("line {it}")));
    (parts.next().unwrap_or_default(), parts.collect::<Vec<_>>().join(" · "))
}

impl Entry<'_> {
    pub(super) fn label(&self) -> (String, String) {
        label(self.names(), Some(self.line))
    }

    pub(super) fn is_newly_weak(&self) -> bool {
        self.change == Some(Some(Change::NewlyWeak))
    }

    /// Such as "Under ten thousand guesses".
    pub(super) fn guesses(&self) -> String {
        // The figure is rounded, and 7.96 must not pass for a hundred million: its score is lower.
        let rounded_up =
            self.guesses_log10.fract() == 0.0 && mope::score(self.guesses_log10) > self.score;
        match self.guesses_log10 as u32 + u32::from(!rounded_up) {
            exponent @ ..=12 => format!("Under {} guesses", power_in_words(exponent.max(2))),
            _ => "Over a trillion guesses".into(),
        }
    }

    /// How long guessing takes, as [`TIMES`] explains.
    pub(super) fn time(&self) -> String {
        CrackTimes::of(self.guesses_log10).display().offline_slow_hashing_1e4_per_second.to_string()
    }
}

impl Finding<'_> {
    /// What it is, if it is not one named entry.
    pub(super) fn heading(&self) -> String {
        match self.accounts {
            _ if self.worst.blank => format!("No password on {}", accounts(self.accounts)),
            1 if self.entries > 1 => format!("One account, saved {} times", count(self.entries)),
            number => format!("One password on {}", accounts(number)),
        }
    }

    pub(super) fn reasons(&self) -> String {
        let worst = &self.worst;
        let weak = match self.weak_accounts {
            0 => None,
            some if some < self.accounts && !worst.blank => {
                Some(format!("Weak for {} of them.", count(some)))
            }
            _ => Some("Weak.".to_owned()),
        };
        let refusals: Vec<_> = self.refusals.iter().map(|&reason| REASONS[reason].1).collect();
        let refused = format!("Your policy refuses it: {}.", refusals.join(", "));
        let reasons = [
            weak.as_deref(),
            worst.blank.then_some("No password is set."),
            worst.reuse_group.map(|_| "Reused: whoever learns it can open them all."),
            (worst.breached == Some(true)).then_some("Found in a breach."),
            (worst.blocklisted == Some(true)).then_some("On the blocklist."),
            worst.weakness.filter(|_| !worst.blank).map(mope::Warning::text),
            worst.near_group.map(|_| "Another password is nearly the same."),
            (!refusals.is_empty()).then_some(&*refused),
        ];
        match &reasons.into_iter().flatten().collect::<Vec<_>>()[..] {
            [] => "Within reach if the site's hashes are stolen.".into(),
            reasons => reasons.join(" "),
        }
    }

    /// The guesses and the time, unless nobody would need to guess.
    pub(super) fn effort(&self) -> Option<String> {
        let worst = &self.worst;
        (!worst.blank && worst.breached != Some(true))
            .then(|| format!("{}: {}", worst.guesses(), worst.time()))
    }
}

impl<'a> Changes<'a> {
    /// Each kind of change to an entry of the file, with its heading and its meaning.
    pub(super) fn lists(&self) -> [(&'static str, &'static str, &Changed<Entry<'a>>); 4] {
        let unknown = "They are or were weak, but the earlier report leaves them out, their names \
            fit several entries, or a list was not checked this time.";
        [
            ("Newly weak", "They were not weak, or not there.", &self.newly_weak),
            ("Still weak", "They were weak then too.", &self.still_weak),
            ("Fixed", "They were weak, and are no longer.", &self.fixed),
            ("Cannot be compared", unknown, &self.unknown),
        ]
    }
}
