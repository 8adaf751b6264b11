//! The summary as text.

use std::fmt;

use mope_report::Align::Left;
use mope_report::Table;
use mope_report::text::{count, safe, shorten};

use super::tables::{breakdown_table, category_table};
use super::words::{THE_REST, TIMES, YARDSTICK, first_of, label};
use crate::since::Changes;
use crate::{Entry, Summary};

/// How many of a finding's members, and how many groups, are listed unless `--top` asks for more.
const MEMBERS: usize = 5;
const GROUPS: usize = 50;
const ENTRY_WIDTH: usize = 90;
const LINE_WIDTH: usize = 100;
const ON_THE_PAGE: &str = "A page, from -o report.html, lists more.";

impl fmt::Display for Summary<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}\n", self.size())?;
        for stat in self.headline() {
            writeln!(out, "{:>10}  {}", stat.value, stat.label)?;
        }
        block(out, "Strength", &self.strength_table())?;
        block(out, "What an attacker would get", &self.budget_table())?;
        block(out, "What makes them guessable", &category_table("Cause", &self.weaknesses))?;
        block(out, "Commonest structures", &category_table("Structure", &self.structures))?;
        if let Some(groups) = &self.groups {
            let shown = &groups[..groups.len().min(GROUPS.max(self.top))];
            block(out, "By group", &breakdown_table(shown))?;
            if let Some(cut) = first_of(shown.len(), groups.len() as u64, "groups") {
                paragraph(out, &format!("{cut} --json has them all."))?;
            }
        }
        block(out, "Policies compared", &self.policy_table())?;
        paragraph(out, YARDSTICK)?;
        if let Some(file) = &self.trial.policy_file {
            block(out, "Why your policy file refuses", &category_table("Reason", &file.reasons))?;
        }
        write!(
            out,
            "\nRecommended policy\n{}",
            indented(&safe_lines(&self.trial.recommended.toml))
        )?;
        self.recommendation().iter().try_for_each(|text| paragraph(out, text))?;
        if let Some(changes) = self.since.as_ref().and_then(|since| since.changes.as_ref()) {
            self.write_changes(out, changes)?;
        }
        // What to do comes last, where it stays on the screen.
        self.write_findings(out)?;
        writeln!(out, "\nSummary")?;
        let opening = self.opening();
        let paragraphs = opening.iter().map(String::as_str).chain(self.progress_caveat());
        paragraphs.into_iter().try_for_each(|text| out.write_str(&wrapped(text)))
    }
}

impl Summary<'_> {
    fn write_findings(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = &self.findings.listed[..self.findings.listed.len().min(self.top)];
        if shown.is_empty() {
            return Ok(());
        }
        writeln!(out, "\nChange these first")?;
        for finding in shown {
            let (priority, _) = finding.priority.look();
            let mut lines = match &finding.members[..] {
                [only] if finding.entries == 1 && finding.accounts == 1 => vec![named(only)],
                members => {
                    let members = &members[..members.len().min(self.members_shown())];
                    let more = finding.entries - members.len() as u64;
                    let more = (more > 0 && !members.is_empty())
                        .then(|| format!("and {} more", count(more)));
                    let members = members.iter().map(named).chain(more).map(|it| format!("  {it}"));
                    [finding.heading()].into_iter().chain(members).collect()
                }
            };
            let effort = finding.effort().map(|it| format!(" {it}.")).unwrap_or_default();
            lines.push(finding.reasons() + &effort);
            for (place, line) in lines.iter().enumerate() {
                writeln!(out, "  {:<8}{}", if place == 0 { priority } else { "" }, safe(line))?;
            }
        }
        let cut = first_of(shown.len(), self.findings.total, "findings");
        let cut = cut.map(|cut| format!("{cut} {ON_THE_PAGE} {THE_REST} "));
        paragraph(out, &(cut.unwrap_or_default() + TIMES))
    }

    fn members_shown(&self) -> usize {
        if self.top > crate::summary::TOP { self.top } else { MEMBERS }
    }

    fn write_changes(&self, out: &mut fmt::Formatter<'_>, changes: &Changes) -> fmt::Result {
        let lists = changes.lists().map(|(heading, _, list)| {
            (heading, list.entries, list.first_entries.iter().take(self.top).map(named).collect())
        });
        let missing = changes.missing.first_entries.iter().take(self.top);
        let missing: Vec<_> =
            missing.map(|it| joined(label([&it.title, &it.user, &it.site], None))).collect();
        let missing = ("No longer in the file", changes.missing.entries, missing);
        for (heading, total, names) in
            lists.into_iter().chain([missing]).filter(|it| !it.2.is_empty())
        {
            let mut table = Table::new([(heading, Left)]);
            names.iter().for_each(|name| table.row([format!("  {name}")]));
            write!(out, "\n{table}")?;
            if let Some(cut) = first_of(names.len(), total, "entries") {
                paragraph(out, &format!("{cut} {ON_THE_PAGE}"))?;
            }
        }
        Ok(())
    }
}

fn joined((name, details): (String, String)) -> String {
    if details.is_empty() {
        name
    } else {
        format!("{} · {details}", shorten(&name, ENTRY_WIDTH / 2))
    }
}

fn named(entry: &Entry) -> String {
    let password = entry.password.map(|it| format!(" · {}", shorten(it, ENTRY_WIDTH)));
    joined(entry.label()) + &password.unwrap_or_default()
}

fn safe_lines(text: &str) -> String {
    text.lines().map(safe).collect::<Vec<_>>().join("\n")
}

fn indented(text: &str) -> String {
    text.lines().flat_map(|line| ["  ", line, "\n"]).collect()
}

fn block(out: &mut fmt::Formatter<'_>, heading: &str, table: &Table) -> fmt::Result {
    if table.is_empty() {
        Ok(())
    } else {
        write!(out, "\n{heading}\n{}", indented(&table.to_string()))
    }
}

fn paragraph(out: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    write!(out, "\n{}", wrapped(text))
}

/// The program's own sentences, broken at spaces.
fn wrapped(text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| line.len() + word.len() < LINE_WIDTH - 2) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.to_owned()),
        }
    }
    indented(&lines.join("\n"))
}
