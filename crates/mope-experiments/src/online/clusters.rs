//! Silhouettes of the old passwords' clusters, and the edits that each favours (the paper's Table
//! VIII and Figure 5).

use std::collections::BTreeMap;

use mope_core::tweak::path::Change;
use mope_lab::cluster::Clusters;
use mope_lab::online::{Kind, Pairs, Recipe};
use mope_report::text::{count, percent};

use super::{ModelSpec, Trained};
use crate::error::{Error, Result};
use crate::experiment::{Experiment, SEED};
use crate::report::{Report, row, table};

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

pub fn run(experiment: &Experiment) -> Result<Report> {
    let pairs = super::training(experiment)?;
    let model = Trained::new(experiment, ModelSpec::mixture(experiment), &pairs)?.load()?;
    let clusters = model.mixture().ok_or(Error::ModelLacks("mixture"))?.clusters();
    let mut report = Report::new("Online clusters (Table VIII and Figure 5)");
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
    report.table(&caption, &silhouettes);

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
    report.table("Each cluster's mean old password, and the kinds of its edits:", &kinds);
    Ok(report)
}
