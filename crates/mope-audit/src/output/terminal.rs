//! The summary as text.

use std::fmt;

use super::tables::{category_table, group_table};
use crate::Summary;

impl fmt::Display for Summary<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}\n", self.size())?;
        for stat in self.headline() {
            writeln!(out, "{:>8}  {}", stat.value, stat.label)?;
        }
        // The entries to change come last, where they stay on the screen.
        let tables = [
            ("Strength", self.score_table()),
            ("Guessed within each budget", self.budget_table()),
            ("Commonest weaknesses", category_table("Weakness", &self.weaknesses)),
            ("Commonest structures", category_table("Structure", &self.structures)),
            ("Exact reuse", group_table(&self.reuse)),
            ("Near-reuse", group_table(&self.near_reuse)),
            ("What a policy would have refused", self.policy_table()),
            ("Change these first", self.urgent_table()),
        ];
        for (heading, table) in tables.iter().filter(|(_, table)| !table.is_empty()) {
            writeln!(out, "\n{heading}")?;
            table.to_string().lines().try_for_each(|line| writeln!(out, "  {line}"))?;
        }
        Ok(())
    }
}
