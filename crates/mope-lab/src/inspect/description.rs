//! A model's facts, a line each.

use mope_core::pack::Contents;
use mope_core::tweak::TweakModel;
use mope_report::text::{count, percent, safe};
use mope_report::{Align, Table};

use super::cluster_words::in_words;
use crate::cluster::{Clusters, FEATURE_NAMES};
use crate::model::{AnyModel, Header, Loaded};
use crate::offline;
use crate::offline::mixture::{CountingExperts, Gate, Mixture};
use crate::online::{self, Architecture};

/// A line of a description. Its text is safe to show.
pub(super) enum Line {
    Heading(String),
    Fact(String, String),
}

/// Describes a model of any kind. The text has no final line break.
pub fn describe(loaded: &Loaded) -> String {
    let lines = facts(loaded).into_iter().map(|line| match line {
        Line::Heading(heading) => format!("\n{heading}"),
        Line::Fact(name, value) => format!("{name:<15} {value}"),
    });
    lines.chain(clusters(loaded).map(describe_clusters)).collect::<Vec<_>>().join("\n")
}

/// A mixture's clusters, offline or online.
pub(super) fn clusters(loaded: &Loaded) -> Option<&Clusters> {
    match &loaded.model {
        AnyModel::Offline(model) => Some(model.mixture()?.clusters()),
        AnyModel::Online(model) => Some(model.mixture()?.clusters()),
        _ => None,
    }
}

/// All but the clusters.
pub(super) fn facts(loaded: &Loaded) -> Vec<Line> {
    let Header { kind, id, format, size, settings: raw_settings } = &loaded.header;
    let mut lines = vec![
        fact("kind", kind),
        fact("id", id),
        fact("format", format),
        fact("size", format!("{} bytes", count(*size as u64))),
    ];
    match &loaded.model {
        AnyModel::Meter(file) => {
            let alone = file.packs.iter().any(|pack| pack.standalone);
            lines.push(fact(
                "packs",
                if alone { "stand alone" } else { "add to the built-in ones" },
            ));
            lines.push(fact("id in results", file.meter.id()));
            lines.extend(file.packs.iter().flat_map(describe_pack));
        }
        AnyModel::Tweaks(model) => lines.extend(describe_tweaks(model, raw_settings)),
        AnyModel::Offline(model) => lines.extend(describe_offline(model)),
        AnyModel::Online(model) => lines.extend(describe_online(model)),
        AnyModel::Other => settings("", raw_settings, &mut lines),
    }
    lines
}

fn fact(name: &str, value: impl ToString) -> Line {
    Line::Fact(safe(name).into(), safe(&value.to_string()).into())
}

/// A line for each value in a tree of settings.
fn settings(path: &str, value: &serde_json::Value, lines: &mut Vec<Line>) {
    match value.as_object() {
        Some(fields) if path.is_empty() => {
            fields.iter().for_each(|(name, value)| settings(&name.replace('_', " "), value, lines));
        }
        _ => lines.push(fact(
            path,
            value.to_string().replace('"', "").replace(',', ", ").replace(':', ": "),
        )),
    }
}

fn describe_pack(pack: &Contents) -> impl Iterator<Item = Line> {
    let counted = |name, size: Option<usize>, what| {
        Some(fact(name, format!("{} {what}", count(size.filter(|&size| size > 0)? as u64))))
    };
    let present = (1..).zip(&pack.languages).filter(|&(number, _)| pack.present.contains(number));
    let codes: Vec<_> = present.map(|(_, language)| &*language.code).collect();
    let fingerprints = pack.common.iter().map(|table| table.fingerprints()).sum();
    let lines = [
        Some(Line::Heading(format!("{:<15} {}", "pack", safe(&pack.name)))),
        (!codes.is_empty()).then(|| fact("languages", codes.join(" "))),
        counted("common", Some(fingerprints), "fingerprints of passwords"),
        counted("dictionary", pack.dictionary.as_ref().map(|it| it.words()), "words and names"),
        counted("phrases", pack.phrases.as_ref().map(|it| it.phrases()), "fingerprints"),
        counted("word model", pack.word_model.as_ref().map(|it| it.ngrams()), "n-grams"),
        counted("keyboards", pack.keyboards.as_ref().map(|it| it.families().len()), "layouts"),
        pack.network
            .as_ref()
            .map(|it| fact("network", format!("integer LSTM, {} wide", it.width()))),
    ];
    lines.into_iter().flatten()
}

fn describe_offline(model: &offline::Model) -> Vec<Line> {
    let origin = &model.origin;
    let mut lines = vec![
        fact(
            "trained on",
            format!(
                "{} accounts, {} distinct passwords",
                count(origin.accounts),
                count(origin.distinct as u64)
            ),
        ),
        fact("seed", origin.seed),
        fact(
            "guesses",
            format!("printable ASCII, up to {} characters", model.guesser().max_length()),
        ),
        fact(
            "guess numbers",
            format!("from {} Monte Carlo samples", count(model.curve.draws().into())),
        ),
    ];
    if let Some(sizes) = model.network().map(|network| network.sizes()) {
        let layers =
            format!("embedding {}, LSTM {}, dense {}", sizes.embedding, sizes.lstm, sizes.dense);
        lines.push(fact("network", format!("{layers}: {} weights", count(sizes.weights() as u64))));
        lines.extend(model.mixture().into_iter().flat_map(describe_mixture));
        lines.push(Line::Heading("Recipe".into()));
        settings("", &origin.recipe, &mut lines);
    }
    lines
}

fn describe_mixture(mixture: &Mixture) -> [Line; 2] {
    let (settings, clusters) = (mixture.settings(), mixture.clusters().count());
    let own = if settings.shared_lstm { "output layers over one LSTM" } else { "networks" };
    let gate = match &settings.gate {
        Gate::Distance { beta } => format!("centre distance, β {beta}"),
        Gate::Posterior { prior, switch } => {
            let counters = CountingExperts::NAMES.iter().zip(&prior[clusters..]);
            let counters: Vec<_> = counters
                .map(|(name, &share)| format!(", {name} {}", percent(share.into())))
                .collect();
            format!("posterior, switching {}{}", percent((*switch).into()), counters.concat())
        }
    };
    [fact("experts", format!("{clusters} {own}")), fact("gate", gate)]
}

/// The silhouette of each number of clusters that was tried, and each cluster's mean features and
/// description.
fn describe_clusters(clusters: &Clusters) -> String {
    let tried: Vec<_> =
        clusters.silhouettes().iter().map(|(k, score)| format!("{k}: {score:.3}")).collect();
    let mut words = Table::new([("cluster", Align::Right), ("in words", Align::Left)]);
    for cluster in 0..clusters.count() {
        words.row([cluster.to_string(), in_words(clusters.centre(cluster))]);
    }
    let features = feature_table(clusters);
    format!("\nSilhouette by k: {}\n\n{features}\n{words}", tried.join(", ")).trim_end().to_owned()
}

pub(super) fn feature_table(clusters: &Clusters) -> Table {
    let mut table = Table::new(
        ["cluster", "share"].into_iter().chain(FEATURE_NAMES).map(|name| (name, Align::Right)),
    );
    for (cluster, &share) in clusters.shares().iter().enumerate() {
        let features = clusters.centre(cluster).map(|mean| format!("{:.2}", mean.abs()));
        table.row([cluster.to_string(), percent(share)].into_iter().chain(features));
    }
    table
}

fn describe_tweaks(model: &TweakModel, settings: &serde_json::Value) -> Vec<Line> {
    let width = model.layers().encoder.width();
    let lines = vec![fact("network", format!("integer LSTM encoder-decoder of width {width}"))];
    match serde_json::from_value(settings.clone()) {
        Ok(origin) => with_origin(lines, &origin),
        Err(_) => lines,
    }
}

fn describe_online(model: &online::Model) -> Vec<Line> {
    let (network, own) = match model.architecture() {
        Architecture::Cursor(_) => ("LSTM encoder-decoder with a cursor", "output layers"),
        Architecture::Edits { .. } => ("LSTM encoder-decoder over edits", "networks"),
        Architecture::Pass2path(_) => ("LSTM encoder-decoder over edits of key presses", ""),
        Architecture::Passbert(_) => ("transformer", ""),
        Architecture::Targuess => return vec![trained_on(&model.origin)],
    };
    let mut lines = vec![fact("network", network)];
    if let Some(mixture) = model.mixture() {
        lines.push(fact("experts", format!("{} {own}", mixture.clusters().count())));
        lines.push(fact("gate", format!("centre distance, β {}", mixture.beta())));
    }
    with_origin(lines, &model.origin)
}

fn trained_on(origin: &online::Origin) -> Line {
    fact("trained on", format!("{} pairs", count(origin.pairs)))
}

fn with_origin(mut lines: Vec<Line>, origin: &online::Origin) -> Vec<Line> {
    lines.extend([trained_on(origin), fact("seed", origin.seed), Line::Heading("Recipe".into())]);
    settings("", &origin.recipe, &mut lines);
    lines
}
