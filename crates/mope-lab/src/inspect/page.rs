//! A page on a model: its clusters, its typical masks and a map of its LSTM's states.

use maud::{Markup, html};
use mope_report::lines::{Axis, Panel, Series, chart};
use mope_report::scatter::{Group, Label, map};
use mope_report::text::count;
use mope_report::{Align, Cell, Picture, Table, Tone, section};

use super::cluster_words::in_words;
use super::description::{self, Line, feature_table};
use super::sampling::{self, mask, masks};
use crate::cluster::Clusters;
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

/// The markers of the map. A mask takes the first that fits it.
const COMPOSITIONS: [Composition; 7] = [
    ("with a symbol", |mask| mask.contains('s')),
    ("with a capital", |mask| mask.contains('A')),
    ("lower case", |mask| !mask.contains('d')),
    ("digits", |mask| !mask.contains('a')),
    ("letters, then digits", |mask| !mask.contains("da")),
    ("digits, then letters", |mask| !mask.contains("ad")),
    ("letters and digits mixed", |_| true),
];

/// One self-contained page on a model that is called `name`. Only an offline model has masks and a
/// map, and only a mixture has clusters; every page ends with the file's facts.
pub fn page(loaded: &Loaded, name: &str) -> String {
    let drawn = match &loaded.model {
        AnyModel::Offline(model) => Some((model, sampling::draw(model.guesser(), DRAWS, SEED))),
        _ => None,
    };
    let clusters_note = "What each cluster's passwords are like on average, and its share of the \
        training data.";
    let features_note = "Each cluster's means. Digits, letters and symbols are shares of the \
        length, and a switch is a change between those three.";
    let body = html! {
        @if let Some((model, drawn)) = &drawn { (figures(model, drawn)) }
        @if let Some(clusters) = description::clusters(loaded) {
            @let table = cluster_table(clusters, drawn.as_ref().map(|(_, drawn)| drawn));
            (section("Clusters", clusters_note, table.html()))
            (section("Cluster centres", features_note, feature_table(clusters).html()))
            (silhouettes(clusters))
        }
        (section("The file", "", facts(&description::facts(loaded))))
    };
    mope_report::page("Model", name, body)
}

fn facts(lines: &[Line]) -> Markup {
    html! {
        @for part in lines.chunk_by(|_, next| matches!(next, Line::Fact(..))) {
            @if let Line::Heading(heading) = &part[0] { h3 { (heading) } }
            dl.facts {
                @for line in part {
                    @if let Line::Fact(name, value) = line { dt { (name) } dd { (value) } }
                }
            }
        }
    }
}

fn figures(model: &Model, drawn: &Corpus) -> Markup {
    let masks_note = format!(
        "Of {} passwords drawn from the model. In a mask, a and A are letters, d is a digit and s \
         is a symbol.",
        count(DRAWS.into())
    );
    let map_note = "A t-SNE map of the base LSTM's state after each drawn password. Neighbours \
        are alike to the network; longer distances mean little.";
    html! {
        @if let Some(picture) = state_map(model, drawn) {
            (section("Map of states", map_note, picture.html()))
        }
        (section("Commonest masks", &masks_note, mask_table(drawn).html()))
    }
}

fn mask_table(drawn: &Corpus) -> Table {
    let mut table = Table::new([("Mask", Align::Left), ("Share", Align::Right)]);
    for (mask, draws) in masks(drawn.iter()).iter().take(LISTED_MASKS) {
        table.row([Cell::code(mask), Cell::share(*draws as f64 / f64::from(DRAWS), Tone::Neutral)]);
    }
    table
}

/// The clusters, largest first, with the commonest masks of any drawn passwords in each.
fn cluster_table(clusters: &Clusters, drawn: Option<&Corpus>) -> Table {
    let mut members = vec![Vec::new(); clusters.count()];
    for (password, draws) in drawn.into_iter().flat_map(Corpus::iter) {
        members[clusters.assign(password)].push((password, draws));
    }
    let mut by_size: Vec<_> = clusters.shares().iter().copied().enumerate().collect();
    by_size.sort_by(|a, b| b.1.total_cmp(&a.1));
    let columns = [("Cluster", Align::Left), ("In words", Align::Left), ("Share", Align::Right)];
    let mut table =
        Table::new(columns.into_iter().chain(drawn.map(|_| ("Typical masks", Align::Left))));
    for (cluster, share) in by_size {
        let masks = masks(members[cluster].iter().copied());
        let typical: Vec<_> = masks.iter().take(MASKS_PER_CLUSTER).map(|it| &*it.0).collect();
        let cells = [
            cluster.to_string().into(),
            in_words(clusters.centre(cluster)).into(),
            Cell::share(share, Tone::Neutral),
        ];
        table.row(cells.into_iter().chain(drawn.map(|_| Cell::code(&typical.join(" ")))));
    }
    table
}

/// Only what training measured. Clustering drawn passwords afresh would give the model's own number
/// of clusters a second silhouette.
fn silhouettes(clusters: &Clusters) -> Markup {
    let tried = clusters.silhouettes();
    let scores: Vec<_> = tried.iter().map(|(k, score)| format!("{score:.3} with {k}")).collect();
    let note = format!(
        "The higher, the better the clusters stand apart. The model has {} clusters.",
        clusters.count()
    );
    let most = tried.iter().map(|&(k, _)| k).max().unwrap_or_default();
    let line = tried.iter().map(|&(k, score)| [k as f64, score]).collect();
    let series = vec![Series { name: "mean silhouette".into(), line, ..Series::default() }];
    let (x, y) = (Axis::linear("Clusters", 0.0, most as f64), Axis::linear("Silhouette", 0.0, 1.0));
    let body = html! {
        @if tried.len() > 1 {
            (chart("Silhouette by k", &[Panel { title: String::new(), x, y, series }]).html())
        }
        p { "On the training data it is " (scores.join(", ")) " clusters." }
    };
    section("Silhouette by k", &note, body)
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
