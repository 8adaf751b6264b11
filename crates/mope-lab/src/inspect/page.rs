//! A page on a model: its clusters, its typical masks and a map of its LSTM's states.

use maud::{Markup, html};
use mope_report::lines::{Axis, Panel, Series, chart};
use mope_report::scatter::{Group, Label, map};
use mope_report::text::{count, percent};
use mope_report::{Align, Cell, Picture, Table, Tone, section};

use super::description::describe;
use super::sampling::{self, mask, masks};
use crate::cluster::{Clustering, Clusters};
use crate::model::{AnyModel, Loaded};
use crate::offline::{Corpus, Model};
use crate::train::rng;

const DRAWS: u32 = 10_000;
/// The draws on the map: enough to show its shape within seconds.
const MAPPED: u64 = 3_000;
const SEED: u64 = 1;
const LISTED_MASKS: usize = 12;
const MASKS_PER_CLUSTER: usize = 3;
const LABELS: usize = 24;
/// The width of the kernel in [`densest`], in the map's units.
const BANDWIDTH: f64 = 5.0;

/// A kind of mask, and the test for it.
type Composition = (&'static str, fn(&str) -> bool);

/// The colours of the map. A mask takes the first that fits it.
const COMPOSITIONS: [Composition; 7] = [
    ("with a symbol", |mask| mask.contains('s')),
    ("with a capital", |mask| mask.contains('A')),
    ("lower case", |mask| !mask.contains('d')),
    ("digits", |mask| !mask.contains('a')),
    ("letters, then digits", |mask| !mask.contains("da")),
    ("digits, then letters", |mask| !mask.contains("ad")),
    ("letters and digits mixed", |_| true),
];

/// One self-contained page on a model that is called `name`. Only an offline model has figures;
/// every page ends with the [description](describe).
pub fn page(loaded: &Loaded, name: &str) -> String {
    let body = html! {
        @if let AnyModel::Offline(model) = &loaded.model { (figures(model)) }
        (section("The file", "", html! { div.scroll { pre { (describe(loaded)) } } }))
    };
    mope_report::page("Model", name, body)
}

fn figures(model: &Model) -> Markup {
    let drawn = sampling::draw(model.guesser(), DRAWS, SEED);
    let clusters = model.mixture().map(|mixture| mixture.clusters());
    let masks_note = format!(
        "Of {} passwords drawn from the model. In a mask, a and A are letters, d is a digit and s \
         is a symbol.",
        count(DRAWS.into())
    );
    let map_note = "A t-SNE map of the base LSTM's state after each drawn password. Neighbours \
        are alike to the network; longer distances mean little.";
    let clusters_note = "Each cluster's share of the training accounts, and the commonest masks \
        of the drawn passwords that fall in it.";
    html! {
        @if let Some(picture) = state_map(model, &drawn) {
            (section("Map of states", map_note, picture.html()))
        }
        (section("Commonest masks", &masks_note, mask_table(&drawn).html()))
        @if let Some(clusters) = clusters {
            (silhouettes(clusters, &drawn))
            (section("Clusters", clusters_note, cluster_table(clusters, &drawn).html()))
        }
    }
}

fn mask_table(drawn: &Corpus) -> Table {
    let mut table = Table::new([("Mask", Align::Left), ("Share", Align::Right)]);
    for (mask, draws) in masks(drawn.iter()).iter().take(LISTED_MASKS) {
        table.row([Cell::code(mask), Cell::share(*draws as f64 / f64::from(DRAWS), Tone::Neutral)]);
    }
    table
}

fn cluster_table(clusters: &Clusters, drawn: &Corpus) -> Table {
    let mut members = vec![Vec::new(); clusters.count()];
    for (password, draws) in drawn.iter() {
        members[clusters.assign(password)].push((password, draws));
    }
    let mut by_size: Vec<_> = clusters.shares().iter().copied().enumerate().collect();
    by_size.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut table = Table::new([
        ("Cluster", Align::Left),
        ("Typical masks", Align::Left),
        ("Mean length", Align::Right),
        ("Share", Align::Right),
    ]);
    for (cluster, share) in by_size {
        let masks = masks(members[cluster].iter().copied());
        let total: u64 = masks.iter().map(|(_, draws)| draws).sum();
        let typical: Vec<_> = (masks.iter().take(MASKS_PER_CLUSTER))
            .map(|(mask, draws)| format!("{mask} ({})", percent(*draws as f64 / total as f64)))
            .collect();
        table.row([
            cluster.to_string().into(),
            Cell::code(&typical.join("  ")),
            format!("{:.1}", clusters.centre(cluster)[0]).into(),
            Cell::share(share, Tone::Neutral),
        ]);
    }
    table
}

fn silhouettes(clusters: &Clusters, drawn: &Corpus) -> Markup {
    let (mut found, mut of) = (clusters.silhouettes().to_vec(), "training accounts");
    // A recipe with a fixed number of clusters tried no other.
    if found.len() < 2 && !drawn.is_empty() {
        let every = Clustering { candidates: (5..=70).step_by(5).collect(), threshold: 0.0 };
        found = Clusters::fit(drawn.iter(), &every, SEED).silhouettes().to_vec();
        of = "drawn passwords";
    }
    let most = found.iter().map(|&(k, _)| k).max().unwrap_or_default();
    let line = found.iter().map(|&(k, score)| [k as f64, score]).collect();
    let series =
        vec![Series { name: format!("mean silhouette of the {of}"), line, ..Series::default() }];
    let (x, y) = (Axis::linear("Clusters", 0.0, most as f64), Axis::linear("Silhouette", 0.0, 1.0));
    let picture = chart("Silhouette by k", &[Panel { title: String::new(), x, y, series }]);
    let note = format!(
        "The higher, the better the clusters stand apart. The model has {}.",
        clusters.count()
    );
    section("Silhouette by k", &note, picture.html())
}

/// The paper's Figure 1, from passwords that were drawn from the model or are real.
pub fn state_map(model: &Model, passwords: &Corpus) -> Option<Picture> {
    let chosen = passwords.split(MAPPED, &mut rng(SEED, "mapped", 0)).0;
    let passwords: Vec<_> = chosen.iter().map(|(password, _)| password).collect();
    let places = sampling::state_map(model.network()?, &passwords, SEED)?;
    let points: Vec<_> = passwords.iter().map(|password| mask(password)).zip(places).collect();

    let mut groups = COMPOSITIONS.map(|(name, _)| Group { name: name.into(), points: Vec::new() });
    for (mask, place) in &points {
        let fitting = COMPOSITIONS.iter().position(|(_, fits)| fits(mask));
        groups[fitting.expect("the last fits any")].points.push(*place);
    }
    let label = |(text, _): (String, u64)| {
        let alike: Vec<_> = points.iter().filter(|point| point.0 == text).map(|p| p.1).collect();
        Label { text, place: densest(&alike) }
    };
    let commonest = masks(passwords.iter().map(|&password| (password, 1))).into_iter().take(LABELS);
    Some(map(
        "A t-SNE map of the LSTM's states",
        &groups,
        &commonest.map(label).collect::<Vec<_>>(),
    ))
}

/// The mode of a kernel density estimate. A mean could fall between two clumps.
fn densest(points: &[[f64; 2]]) -> [f64; 2] {
    let density = |[x, y]: [f64; 2]| -> f64 {
        points.iter().map(|other| (BANDWIDTH + (other[0] - x).hypot(other[1] - y)).recip()).sum()
    };
    let scored = points.iter().map(|&point| (density(point), point));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).expect("a mask has a password").1
}
