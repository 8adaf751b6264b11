//! The tables that the page and the terminal share.

use mope_report::Align::{Left, Right};
use mope_report::text::{count, percent, power_in_words, shorten};
use mope_report::{Cell, Stat, Table, Tone};

use crate::breakdown::GroupFigures;
use crate::masking::HIDDEN;
use crate::summary::{Category, Portion};
use crate::{Priority, Summary};

/// The most columns that a group's name takes.
const GROUP_WIDTH: usize = 60;

impl Priority {
    pub(super) fn look(self) -> (&'static str, Tone) {
        match self {
            Self::High => ("high", Tone::Score(0)),
            Self::Medium => ("medium", Tone::Score(1)),
            Self::Low => ("low", Tone::Score(2)),
        }
    }
}

impl Summary<'_> {
    pub(super) fn headline(&self) -> Vec<Stat> {
        let stat = |part: Portion, label: &str, tone| Stat {
            value: count(part.accounts),
            label: format!("{label} ({})", percent(part.share)),
            tone: if part.accounts == 0 { Tone::Neutral } else { Tone::Score(tone) },
        };
        let mut stats = vec![stat(self.weak, "weak", 0)];
        stats.extend((self.blank.accounts > 0).then(|| stat(self.blank, "with no password", 0)));
        stats.extend(self.breached.map(|part| stat(part, "in breaches", 0)));
        stats.extend(self.blocklisted.map(|part| stat(part, "blocklisted", 0)));
        stats.push(stat(self.reuse.portion, "reused", 1));
        stats.push(stat(self.near_reuse.portion, "nearly reused", 2));
        stats.push(stat(self.strengths[3], "strong", 4));
        stats
    }

    pub(super) fn strength_table(&self) -> Table {
        let columns =
            [("Strength", Left), ("Guesses", Left), ("Accounts", Right), ("Share", Right)];
        let mut table = Table::new(columns);
        let has_lists = self.breached.or(self.blocklisted).is_some();
        let levels = [
            ("weak", if has_lists { "under a million, or listed" } else { "under a million" }, 0),
            ("fair", "under a hundred million", 2),
            ("good", "under ten billion", 3),
            ("strong", "ten billion or more", 4),
        ];
        for ((name, guesses, score), part) in levels.into_iter().zip(self.strengths) {
            let tone = Tone::Score(score);
            let (name, share) = (Cell::badge(name, tone), Cell::share(part.share, tone));
            table.row([name, guesses.into(), count(part.accounts).into(), share]);
        }
        table
    }

    pub(super) fn budget_table(&self) -> Table {
        let columns = [("Attack", Left), ("Guesses", Left), ("Accounts", Right), ("Share", Right)];
        let mut table = Table::new(columns);
        for budget in &self.guessed {
            // The rates are zxcvbn's: 100 an hour, and 10, 10⁴ and 10¹⁰ a second.
            let attack = match budget.guesses_log10 {
                2 => "An hour at a login that limits tries",
                3 => "Ten hours at that login",
                6 => "A day at a login with no limit",
                10 => "Twelve days on a stolen slow hash",
                14 => "Three hours on a stolen fast hash",
                _ => continue,
            };
            table.row([
                attack.into(),
                power_in_words(budget.guesses_log10).into(),
                count(budget.portion.accounts).into(),
                Cell::share(budget.portion.share, Tone::Neutral),
            ]);
        }
        table
    }

    pub(super) fn policy_table(&self) -> Table {
        let trial = &self.trial;
        let columns = [
            ("Policy", Left),
            ("Refuses", Right),
            ("Shared let through", Right),
            ("Unshared refused", Right),
        ];
        let breached = self.breached.map(|_| ("Breached let through", Right));
        let mut table = Table::new(columns.into_iter().chain(breached));
        let file = trial.policy_file.as_ref().map(|file| &file.effect);
        for policy in file.into_iter().chain(&trial.candidates).chain(&trial.policies) {
            let mark =
                if policy.text == trial.recommended.effect.text { " (recommended)" } else { "" };
            let cells = [
                format!("{}{mark}", policy.text).into(),
                Cell::share(policy.refused.share, Tone::Neutral),
                count(policy.shared_accepted.accounts).into(),
                count(policy.unshared_refused.accounts).into(),
            ];
            let accepted =
                policy.breached_accepted.map_or("checks the list".into(), |it| count(it.accounts));
            table.row(cells.into_iter().chain(breached.map(|_| accepted.into())));
        }
        table
    }
}

pub fn category_table(heading: &str, categories: &[Category]) -> Table {
    let mut table = Table::new([(heading, Left), ("Accounts", Right), ("Share", Right)]);
    for Category { text, portion: part, .. } in categories {
        let share = Cell::share(part.share, Tone::Neutral);
        table.row([text.into(), count(part.accounts).into(), share]);
    }
    table
}

pub fn breakdown_table(groups: &[GroupFigures]) -> Table {
    type Column = (&'static str, fn(&GroupFigures) -> Option<Portion>);
    let parts: [Column; 5] = [
        ("High priority", |group| Some(group.high)),
        ("Weak", |group| Some(group.weak)),
        ("Reused", |group| Some(group.reused)),
        ("Breached", |group| group.breached),
        ("Policy refuses", |group| group.refused),
    ];
    let in_use = parts.iter().filter(|(_, part)| groups.first().and_then(part).is_some());
    let columns = [("Group", Left), ("Accounts", Right)];
    let mut table = Table::new(columns.into_iter().chain(in_use.map(|it| (it.0, Right))));
    for group in groups {
        let name = match shorten(group.name, GROUP_WIDTH) {
            name if name.contains(HIDDEN) => format!("{name}, as on line {}", group.first_line),
            name => name,
        };
        let parts = parts.iter().filter_map(|(_, part)| part(group));
        let parts = parts.map(|part| format!("{} ({})", count(part.accounts), percent(part.share)));
        table.row([name, count(group.accounts)].into_iter().chain(parts));
    }
    table
}
