//! A model's facts, a line each.

use mope_core::pack::Contents;
use mope_core::tweak::TweakModel;
use mope_report::text::{count, percent, safe};
use mope_report::{Align, Table};

use crate::cluster::{Clusters, FEATURE_NAMES};
use crate::model::{AnyModel, Header, Loaded};
use crate::offline;
use crate::offline::mixture::{CountingExperts, Gate, Mixture};
use crate::online::{self, Architecture};

/// Describes a model of any kind. The text has no final line break.
pub fn describe(loaded: &Loaded) -> String {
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
    lines.join("\n")
}

fn fact(name: &str, value: impl ToString) -> String {
    format!("{name:<16}{}", safe(&value.to_string()))
}

/// A line for each value in a tree of settings.
fn settings(path: &str, value: &serde_json::Value, lines: &mut Vec<String>) {
    match value.as_object() {
        Some(fields) if path.is_empty() => {
            fields.iter().for_each(|(name, value)| settings(&name.replace('_', " "), value, lines));
        }
        _ => lines.push(fact(
            &format!("{} ", safe(path)),
            value.to_string().replace('"', "").replace(',', ", ").replace(':', ": "),
        )),
    }
}

fn describe_pack(pack: &Contents) -> impl Iterator<Item = String> {
    let counted = |name, size: Option<usize>, what| {
        Some(fact(name, format!("{} {what}", count(size.filter(|&size| size > 0)? as u64))))
    };
    let present = (1..).zip(&pack.languages).filter(|&(number, _)| pack.present.contains(number));
    let codes: Vec<_> = present.map(|(_, language)| &*language.code).collect();
    let fingerprints = pack.common.iter().map(|table| table.fingerprints()).sum();
    let lines = [
        Some(format!("\n{}", fact("pack", &pack.name))),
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

fn describe_offline(model: &offline::Model) -> Vec<String> {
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
        lines.push("\nRecipe".to_owned());
        settings("", &origin.recipe, &mut lines);
    }
    lines.extend(model.mixture().map(|mixture| describe_clusters(mixture.clusters())));
    lines
}

fn describe_mixture(mixture: &Mixture) -> [String; 2] {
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

/// The silhouette of each number of clusters that was tried, and each cluster's mean features.
fn describe_clusters(clusters: &Clusters) -> String {
    let tried: Vec<_> =
        clusters.silhouettes().iter().map(|(k, score)| format!("{k}: {score:.3}")).collect();
    let mut table = Table::new(
        ["cluster", "share"].into_iter().chain(FEATURE_NAMES).map(|name| (name, Align::Right)),
    );
    for (cluster, &share) in clusters.shares().iter().enumerate() {
        let features = clusters.centre(cluster).map(|mean| format!("{:.2}", mean.abs()));
        table.row([cluster.to_string(), percent(share)].into_iter().chain(features));
    }
    format!("\nSilhouette by k: {}\n\n{table}", tried.join(", ")).trim_end().to_owned()
}

fn describe_tweaks(model: &TweakModel, settings: &serde_json::Value) -> Vec<String> {
    let width = model.layers().encoder.width();
    let lines = vec![fact("network", format!("integer LSTM encoder-decoder of width {width}"))];
    match serde_json::from_value(settings.clone()) {
        Ok(origin) => with_origin(lines, &origin),
        Err(_) => lines,
    }
}

fn describe_online(model: &online::Model) -> Vec<String> {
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
    lines = with_origin(lines, &model.origin);
    lines.extend(model.mixture().map(|mixture| describe_clusters(mixture.clusters())));
    lines
}

fn trained_on(origin: &online::Origin) -> String {
    fact("trained on", format!("{} pairs", count(origin.pairs)))
}

fn with_origin(mut lines: Vec<String>, origin: &online::Origin) -> Vec<String> {
    lines.extend([trained_on(origin), fact("seed", origin.seed), "\nRecipe".to_owned()]);
    settings("", &origin.recipe, &mut lines);
    lines
}
