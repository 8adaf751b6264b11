//! Silhouettes of the old passwords' clusters, and the edits that each favours (the paper's Table
//! VIII and Figure 5).

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use mope_core::tweak::path::Change;
use mope_lab::online::{Kind, Pairs, Recipe};
use mope_lab::structure::Clusters;
use mope_report::text::{count, percent};

use super::{Contender, Trained};
use crate::commands::experiments::study::{SEED, Study};
use crate::commands::experiments::write_up::{WriteUp, row, table};

/// The shares of deletions, replacements and insertions among the edits.
fn edit_kinds(pairs: &Pairs) -> [String; 3] {
    let mut counts = [0.0; 3];
    for pair in pairs.distinct() {
        for edit in &pair.path {
            let kind = match edit.change {
                Change::Delete => 0,
                Change::Replace(_) => 1,
                Change::Insert(_) => 2,
            };
            counts[kind] += f64::from(pair.count);
        }
    }
    counts.map(|edits| percent(edits / counts.iter().sum::<f64>().max(1.0)))
}

pub fn run(study: &Study) -> Result<WriteUp> {
    let pairs = super::training(study)?;
    let model = Trained::new(study, Contender::mixture(study), &pairs)?.load()?;
    let clusters = model.mixture().context("the model is no mixture")?.clusters();
    let mut write_up = WriteUp::new("Online clusters (Table VIII and Figure 5)");
    let paper =
        Clusters::fit(pairs.old_passwords(), &Recipe::paper(Kind::Mope).experts.clustering, SEED);
    let tried =
        BTreeMap::from_iter(paper.silhouettes().iter().chain(clusters.silhouettes()).copied());
    let mut silhouettes = table(&["k"], tried.keys());
    silhouettes.row(row(&["Silhouette"], tried.values().map(|score| format!("{score:.3}"))));
    let caption = format!(
        "Mean silhouette of the old passwords by number of clusters. The mixture has {}, and the \
         paper's rule takes {}:",
        clusters.count(),
        paper.count(),
    );
    write_up.table(&caption, &silhouettes);

    let headings =
        ["Pairs", "Length", "Digits", "Capitals", "Symbols", "Delete", "Replace", "Insert"];
    let mut kinds = table(&["Cluster"], headings);
    let groups = pairs.group(clusters.count(), |pair| clusters.assign(&pair.old));
    for (cluster, group) in groups.iter().enumerate() {
        let [length, digits, _, capitals, symbols, ..] = clusters.centre(cluster);
        let classes =
            [digits, capitals, symbols].map(|share| format!("{:.0}%", share.abs() * 100.0));
        let sizes = [count(group.total()), format!("{length:.1}")];
        let cells = sizes.into_iter().chain(classes).chain(edit_kinds(group));
        kinds.row(row(&[&cluster.to_string()], cells));
    }
    write_up.table("Each cluster's mean old password, and the kinds of its edits:", &kinds);
    Ok(write_up)
}
