//! The summary as a page.

use maud::{Markup, html};
use mope_report::bars::{Bar, histogram};
use mope_report::text::{count, counted, percent, power_in_words, safe};
use mope_report::{Table, Tone, badge, page, section, stats};

use super::tables::{breakdown_table, category_table};
use super::words::{THE_REST, TIMES, YARDSTICK, accounts, first_of, label};
use crate::findings::Finding;
use crate::since::Changes;
use crate::summary::LONG_LIST;
use crate::tally::LAST_POWER;
use crate::{Disclosure, Entry, Summary};

impl Summary<'_> {
    /// One self-contained page about the file of this name.
    pub fn html(&self, file_name: &str) -> String {
        let body = html! {
            (section("Summary", "", html! {
                div.lead { @for text in self.opening() { p { (text) } } }
                @if let Some(caveat) = self.progress_caveat() { p.note { (caveat) } }
            }))
            (stats(&self.headline()))
            // A person cannot set the policy of the sites in their vault.
            @if !self.is_personal { (self.recommendation_card()) }
            @if let Some(file) = &self.trial.policy_file {
                (card(
                    "Why your policy file refuses",
                    "A password may be refused for several reasons.",
                    &category_table("Reason", &file.reasons),
                ))
            }
            (self.breakdown_card())
            (self.findings_card())
            @if let Some(changes) = self.since.as_ref().and_then(|since| since.changes.as_ref()) {
                (changes_card(changes))
            }
            (self.near_reuse_card())
            (section("Guesses needed", "", self.spread_chart()))
            div.columns {
                (card("Strength", "", &self.strength_table()))
                (card("What an attacker would get", "", &self.budget_table()))
                (card(
                    "What makes them guessable",
                    "The main cause, for passwords under a hundred million guesses.",
                    &category_table("Cause", &self.weaknesses),
                ))
                (card(
                    "Commonest structures",
                    "Runs of letters, digits and symbols, whatever their length.",
                    &category_table("Structure", &self.structures),
                ))
            }
            @if self.is_personal { (self.recommendation_card()) }
            (card("Policies compared", YARDSTICK, &self.policy_table()))
            p.note {
                "Guess numbers are estimates, from model " (self.model) ". "
                @if !self.skipped.is_empty() { "The audit " (self.skipped_text) "." }
            }
        };
        let subtitle = match self.disclosure {
            Disclosure::Figures => format!("{} · No name or password is shown", self.size()),
            Disclosure::Names => format!("{file_name} · {} · No password is shown", self.size()),
            Disclosure::Passwords => {
                format!("{file_name} · {} · This report shows passwords", self.size())
            }
        };
        page("Password audit", &subtitle, body)
    }

    fn recommendation_card(&self) -> Markup {
        let body = html! {
            div.split {
                div { @for text in self.recommendation() { p { (text) } } }
                div {
                    pre { code { @for line in self.trial.recommended.toml.lines() { (safe(line)) "\n" } } }
                    p.note {
                        "Save it as policy.toml, and enforce it with --policy-file."
                        @if self.trial.policy_file.is_some() { " Keep any banned words and stricter rules of your own." }
                    }
                }
            }
        };
        section("Recommended policy", "", body)
    }

    fn breakdown_card(&self) -> Markup {
        let groups = self.groups.as_deref().unwrap_or_default();
        let shown = &groups[..groups.len().min(LONG_LIST)];
        let cut = first_of(shown.len(), groups.len() as u64, "groups");
        let cut = cut.map(|cut| format!(" {cut} A JSON report has them all.")).unwrap_or_default();
        card(
            "By group",
            &format!("Shares are of each group's accounts.{cut}"),
            &breakdown_table(shown),
        )
    }

    fn findings_card(&self) -> Markup {
        let findings = &self.findings;
        let extent = match first_of(findings.listed.len(), findings.total, "findings") {
            Some(cut) => format!("{cut} {THE_REST}"),
            None => format!("{}.", counted(findings.total, "finding", "findings")),
        };
        let note = format!(
            "{extent} High priority is weak, or on ten accounts or more. Within a priority, the \
             password that opens the most accounts comes first. {TIMES}"
        );
        let list =
            html! { ol.findings #findings { @for it in &findings.listed { (finding(it)) } } };
        html! { @if findings.total > 0 { (section("Change these first", &note, list)) } }
    }

    fn near_reuse_card(&self) -> Markup {
        let families = &self.families;
        let cut = first_of(families.largest.len(), families.groups, "groups");
        let note = format!(
            "Passwords that differ only in case, look-alike characters, or the digits and symbols \
             around them. Whoever learns one will try the others.{}",
            cut.map(|cut| format!(" {cut} {THE_REST}")).unwrap_or_default()
        );
        let body = html! {
            @for group in &families.largest {
                h3 { (count(group.distinct.into())) " variants on " (accounts(group.accounts)) }
                (members(&group.first_entries, group.entries))
            }
        };
        html! { @if families.groups > 0 { (section("Nearly reused", &note, body)) } }
    }

    fn spread_chart(&self) -> Markup {
        let bars = (0..).zip(&self.spread).map(|(step, part): (u32, _)| {
            let from = power_in_words(step);
            let last = step as usize == LAST_POWER;
            let end =
                if last { "or more".into() } else { format!("to {}", power_in_words(step + 1)) };
            Bar {
                value: part.share,
                figure: if self.accounts < 1000 {
                    count(part.accounts)
                } else {
                    percent(part.share)
                },
                tick: match step {
                    0 | 3 | 6 | 9 | 12 | 15 | 18 => from.trim_start_matches("a ").into(),
                    _ => String::new(),
                },
                description: format!("{from} {end} guesses: {}", accounts(part.accounts)),
                tone: Tone::Neutral,
            }
        });
        histogram(
            &bars.collect::<Vec<_>>(),
            "Accounts by the guesses needed. Each bar is ten times harder than the last.",
        )
    }
}

fn card(heading: &str, note: &str, table: &Table) -> Markup {
    html! { @if !table.is_empty() { (section(heading, note, table.html())) } }
}

fn finding(finding: &Finding) -> Markup {
    let (priority, tone) = finding.priority.look();
    let alone = finding.members.first().filter(|_| finding.entries == 1 && finding.accounts == 1);
    html! {
        li {
            div { (badge(priority, tone)) }
            div { @if let Some(only) = alone { (entry(only)) } @else { b { (finding.heading()) } } }
            div {
                (finding.reasons())
                @if let Some(effort) = finding.effort() { " " span.detail { (effort) } }
            }
            @if alone.is_none() { (members(&finding.members, finding.entries)) }
        }
    }
}

fn name((name, details): (String, String)) -> Markup {
    html! { b { (safe(&name)) } " " span.detail { (safe(&details)) } }
}

fn entry(entry: &Entry) -> Markup {
    html! {
        @if entry.is_newly_weak() { (badge("new", Tone::Neutral)) " " }
        (name(entry.label()))
        @if let Some(password) = entry.password { code { (safe(password)) } }
    }
}

/// The first of a group's entries, and how many more there are.
fn members(first: &[Entry], total: u64) -> Markup {
    let lines = || first.iter().map(|it| it.line.to_string()).collect::<Vec<_>>().join(", ");
    let more = total - first.len() as u64;
    html! {
        @if !first.is_empty() {
            ul.members {
                @if first.iter().all(|it| !it.is_named() && it.password.is_none()) {
                    li { (if first.len() == 1 { "line " } else { "lines " }) (lines()) }
                } @else {
                    @for member in first { li { (entry(member)) } }
                }
                @if more > 0 { li.detail { "and " (count(more)) " more, in the CSV report" } }
            }
        }
    }
}

fn changes_card(changes: &Changes) -> Markup {
    let missing = &changes.missing;
    let lists = changes.lists().into_iter().filter(|(.., list)| !list.first_entries.is_empty());
    let body = html! {
        @for (heading, meaning, list) in lists {
            h3 { (heading) ": " (count(list.accounts)) }
            p.note {
                (meaning)
                @if let Some(cut) = first_of(list.first_entries.len(), list.entries, "entries") { " " (cut) }
            }
            (members(&list.first_entries, list.entries))
        }
        @if !missing.first_entries.is_empty() {
            h3 { "No longer in the file: " (count(missing.accounts)) }
            p.note {
                "They were weak, and have been deleted or renamed. That does not fix them."
                @if let Some(cut) = first_of(missing.first_entries.len(), missing.entries, "entries") {
                    " " (cut) " The earlier report has the rest."
                }
            }
            ul.members {
                @for it in &missing.first_entries { li { (name(label([&it.title, &it.user, &it.site], None))) } }
            }
        }
    };
    html! { @if !body.0.is_empty() { (section("Since the earlier audit", "", body)) } }
}
