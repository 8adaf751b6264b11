//! The summary as a page.

use maud::{Markup, html};
use mope_report::bars::{Bar, histogram};
use mope_report::text::{count, percent, power};
use mope_report::{Table, Tone, page, section, stats};

use super::tables::{category_table, counted, group_table};
use crate::Summary;
use crate::summary::Sharing;
use crate::tally::LAST_POWER;

impl Summary<'_> {
    /// One self-contained page about the file of this name.
    pub fn html(&self, file_name: &str) -> String {
        let body = html! {
            (stats(&self.headline()))
            (section("Strength", "", self.spread_chart()))
            (card(
                "Change these first",
                "High: blank, under a million guesses, on a list, or widely shared.",
                &self.urgent_table(),
                "Nothing needs changing.",
            ))
            div.columns {
                (sharing_card("Exact reuse", "one password", &self.reuse))
                (sharing_card(
                    "Near-reuse",
                    "one password but for case, leet, and outer digits and symbols",
                    &self.near_reuse,
                ))
                (card(
                    "Guessed within each budget",
                    "The accounts that fall to this many guesses each.",
                    &self.budget_table(),
                    "",
                ))
                (card(
                    "Scores",
                    "zxcvbn's scale, from 0 to 4.",
                    &self.score_table(),
                    "",
                ))
                (card(
                    "Commonest weaknesses",
                    "The main one of each password that scores under 3.",
                    &category_table("Weakness", &self.weaknesses),
                    "None found.",
                ))
                (card(
                    "Commonest structures",
                    "Runs of letters, digits and symbols, whatever their length.",
                    &category_table("Structure", &self.structures),
                    "",
                ))
            }
            (card(
                "What a policy would have refused",
                "A good one lets few weak passwords through and refuses few strong ones.",
                &self.policy_table(),
                "",
            ))
            p.note {
                "Guess numbers are estimates, from model " (self.model) ". "
                @if self.breached.is_none() { "Breaches were not checked. " }
                @if !self.skipped.is_empty() { "The audit " (self.skipped_text) "." }
            }
        };
        let secrecy =
            if self.revealed { "This report shows passwords" } else { "No password is shown" };
        page("Password audit", &format!("{file_name} · {} · {secrecy}", self.size()), body)
    }

    fn spread_chart(&self) -> Markup {
        let bars = (0..).zip(&self.spread).map(|(step, part): (u32, _)| {
            let last = step as usize == LAST_POWER;
            let end = if last { "or more".into() } else { format!("to {}", power(step + 1)) };
            let accounts = counted(part.accounts, "account", "accounts");
            Bar {
                value: part.share,
                figure: if self.accounts < 1000 {
                    count(part.accounts)
                } else {
                    percent(part.share)
                },
                tick: match step {
                    0 => "1".into(),
                    3 | 6 | 8 | 10 | 14 | 20 => power(step),
                    _ => String::new(),
                },
                description: format!("{} {end} guesses: {accounts}", power(step)),
                tone: Tone::Score(mope::score(step.into())),
            }
        });
        histogram(&bars.collect::<Vec<_>>(), "Accounts by the guesses needed, coloured by score")
    }
}

fn card(heading: &str, note: &str, table: &Table, if_empty: &str) -> Markup {
    if table.is_empty() {
        section(heading, if_empty, html! {})
    } else {
        section(heading, note, table.html())
    }
}

fn sharing_card(heading: &str, shared: &str, sharing: &Sharing) -> Markup {
    let note = format!("{} with {shared}.", counted(sharing.groups, "group", "groups"));
    card(heading, &note, &group_table(sharing), "None found.")
}
