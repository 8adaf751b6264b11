//! The tables that the page and the terminal share.

use mope_report::Align::{Left, Right};
use mope_report::text::{count, percent, power, shorten};
use mope_report::{Cell, Stat, Table, Tone};

use crate::masking::HIDDEN;
use crate::summary::{Category, Portion, Sharing};
use crate::{Finding, Priority, Summary};

/// The most columns that a name takes.
const NAME_WIDTH: usize = 32;
/// How many weaknesses and structures are shown.
const CATEGORIES: usize = 8;

pub fn counted(number: u64, one: &str, many: &str) -> String {
    format!("{} {}", count(number), if number == 1 { one } else { many })
}

impl Summary<'_> {
    pub(super) fn size(&self) -> String {
        let distinct = count(self.distinct);
        match counted(self.entries, "entry", "entries") {
            entries if self.entries == self.accounts => format!("{entries}, {distinct} distinct"),
            _ => format!("{} accounts, {distinct} distinct", count(self.accounts)),
        }
    }

    pub(super) fn headline(&self) -> Vec<Stat> {
        let stat = |part: Portion, label: &str, tone| Stat {
            value: percent(part.share),
            label: format!("{} {label}", count(part.accounts)),
            tone: if part.accounts == 0 { Tone::Neutral } else { Tone::Score(tone) },
        };
        let mut stats = vec![stat(self.weak, "weak: change now", 0)];
        stats.extend((self.blank.accounts > 0).then(|| stat(self.blank, "with no password", 0)));
        stats.extend(self.breached.map(|part| stat(part, "found in breaches", 0)));
        stats.extend(self.blocklisted.map(|part| stat(part, "on the blocklist", 0)));
        stats.push(stat(self.reuse.portion, "reused exactly", 1));
        stats.push(stat(self.near_reuse.portion, "nearly reused", 2));
        stats.push(stat(self.scores[4], "with the top score", 4));
        stats
    }

    pub(super) fn score_table(&self) -> Table {
        let columns = [("Score", Left), ("Guesses", Left), ("Accounts", Right), ("Share", Right)];
        let mut table = Table::new(columns);
        let ranges = ["under 10³", "10³ to 10⁶", "10⁶ to 10⁸", "10⁸ to 10¹⁰", "10¹⁰ or more"];
        for ((score, part), range) in (0..).zip(self.scores).zip(ranges) {
            let share = Cell::share(part.share, Tone::Score(score));
            table.row([score_badge(score), range.into(), count(part.accounts).into(), share]);
        }
        table
    }

    pub(super) fn budget_table(&self) -> Table {
        let mut table = Table::new([("Guesses", Left), ("Accounts", Right), ("Share", Right)]);
        for budget in &self.guessed {
            let attacker = match budget.guesses_log10 {
                2 => " (a throttled login)",
                6 => " (an unthrottled login)",
                10 => " (a stolen slow hash)",
                14 => " (a stolen fast hash)",
                _ => "",
            };
            let guesses = format!("{}{attacker}", power(budget.guesses_log10));
            let share = Cell::share(budget.portion.share, Tone::Neutral);
            table.row([guesses.into(), count(budget.portion.accounts).into(), share]);
        }
        table
    }

    pub(super) fn policy_table(&self) -> Table {
        let mut table = Table::new([
            ("Policy", Left),
            ("Refuses", Right),
            ("Weak let through", Right),
            ("Strong refused", Right),
        ]);
        for policy in &self.policies {
            table.row([
                policy.text.as_str().into(),
                Cell::share(policy.refused.share, Tone::Neutral),
                count(policy.weak_accepted.accounts).into(),
                count(policy.strong_refused.accounts).into(),
            ]);
        }
        table
    }

    pub(super) fn urgent_table(&self) -> Table {
        type Column = (&'static str, for<'a> fn(&Finding<'a>) -> &'a str);
        let names: [Column; 3] = [
            ("Entry", |finding| name(finding)),
            ("User", |finding| finding.user),
            ("Password", |finding| finding.password.unwrap_or_default()),
        ];
        let in_use = |(_, get): &Column| self.change_first.iter().any(|it| !get(it).is_empty());
        let names: Vec<_> = names.into_iter().filter(in_use).collect();
        let mut columns = vec![("Line", Right), ("Priority", Left)];
        columns.extend(names.iter().map(|&(heading, _)| (heading, Left)));
        columns.extend([("Guesses", Left), ("Why", Left)]);
        let mut table = Table::new(columns);
        for finding in &self.change_first {
            let priority = match finding.priority {
                Some(Priority::High) => Cell::badge("high", Tone::Score(0)),
                Some(Priority::Medium) => Cell::badge("medium", Tone::Score(1)),
                Some(Priority::Low) | None => Cell::badge("low", Tone::Score(2)),
            };
            let mut cells = vec![finding.line.to_string().into(), priority];
            cells.extend(names.iter().map(|&(heading, get)| match heading {
                "Password" => Cell::code(&shorten(get(finding), 2 * NAME_WIDTH)),
                _ => shorten(get(finding), NAME_WIDTH).into(),
            }));
            let guesses = match finding.guesses_log10 {
                ..2.0 => "under 100".into(),
                // 7.96 is rounded to 8.0, but its score is that of 10⁷.
                guesses if guesses.fract() == 0.0 && mope::score(guesses) > finding.score => {
                    power(guesses as u32 - 1)
                }
                guesses => power(guesses as u32),
            };
            cells.extend([guesses.into(), reasons(finding).into()]);
            table.row(cells);
        }
        table
    }
}

fn score_badge(score: u8) -> Cell {
    let words = ["very weak", "weak", "fair", "good", "strong"][usize::from(score)];
    Cell::badge(&format!("{score} {words}"), Tone::Score(score))
}

/// The title, or the site where that says more.
fn name<'a>(finding: &Finding<'a>) -> &'a str {
    match finding.title {
        "" | HIDDEN if !finding.site.is_empty() => finding.site,
        title => title,
    }
}

fn reasons(finding: &Finding) -> String {
    let shared = format!("Shared by {} accounts.", count(finding.accounts_sharing));
    let reasons = [
        finding.blank.then_some("No password is set."),
        (finding.breached == Some(true)).then_some("Found in a breach."),
        (finding.blocklisted == Some(true)).then_some("On the blocklist."),
        finding.weakness.map(mope::Warning::text),
        finding.reuse_group.map(|_| shared.as_str()),
        finding.near_group.filter(|_| finding.reuse_group.is_none()).map(|_| "Nearly reused."),
    ];
    match &reasons.into_iter().flatten().collect::<Vec<_>>()[..] {
        [] => "Within reach if the site's hashes are stolen.".into(),
        reasons => reasons.join(" "),
    }
}

pub fn category_table(heading: &str, categories: &[Category]) -> Table {
    let mut table = Table::new([(heading, Left), ("Accounts", Right), ("Share", Right)]);
    for Category { text, portion: part, .. } in categories.iter().take(CATEGORIES) {
        let share = Cell::share(part.share, Tone::Neutral);
        table.row([text.into(), count(part.accounts).into(), share]);
    }
    table
}

pub fn group_table(sharing: &Sharing) -> Table {
    let varied = sharing.largest.iter().any(|group| group.distinct > 1);
    let columns = [Some(("Accounts", Right)), varied.then_some(("Variants", Right))];
    let mut table = Table::new(columns.into_iter().flatten().chain([("Entries", Left)]));
    for group in &sharing.largest {
        let mut members = members(&group.first_entries);
        let more = group.entries - group.first_entries.len() as u64;
        if more > 0 {
            members += &format!(" and {} more", count(more));
        }
        let variants = varied.then(|| count(group.distinct.into()));
        table.row([Some(count(group.accounts)), variants, Some(members)].into_iter().flatten());
    }
    table
}

/// Entries by name where they have one, and otherwise by line.
fn members(entries: &[Finding]) -> String {
    let label = |entry: &Finding| {
        let labels = [name(entry), entry.user, entry.password.unwrap_or_default()];
        let label = labels.into_iter().find(|label| !matches!(*label, "" | HIDDEN));
        label.map(|label| shorten(label, NAME_WIDTH))
    };
    if entries.len() > 1 && entries.iter().all(|entry| label(entry).is_none()) {
        let lines: Vec<_> = entries.iter().map(|entry| entry.line.to_string()).collect();
        return format!("lines {}", lines.join(", "));
    }
    let or_line = |entry| label(entry).unwrap_or_else(|| format!("line {}", entry.line));
    entries.iter().map(or_line).collect::<Vec<_>>().join(", ")
}
