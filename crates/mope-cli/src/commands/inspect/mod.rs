//! `mope inspect`.

mod online;
pub mod page;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use mope::Meter;
use mope_core::file::{self, ModelFile};
use mope_lab::mixture::{Counters, Gate, Mixture};
use mope_lab::model::Model;
use mope_lab::structure::{Clusters, FEATURE_NAMES};
use mope_report::text::{count, percent, safe};
use mope_report::{Align, Table};

/// Describe a model file, or the built-in meter
#[derive(clap::Args)]
pub struct Args {
    /// A model file [default: the built-in meter]
    #[arg(value_name = "MODEL")]
    model: Option<PathBuf>,
    /// Also write an HTML page, with each cluster's typical masks and a map of the LSTM's states
    #[arg(short, long, value_name = "PAGE.html")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let lines = match &args.model {
        Some(path) => crate::model::open(path, describe)?,
        None => describe(&ModelFile::parse(Meter::builtin_file())?)?,
    };
    if let Some(output) = &args.output {
        page::write(output, args.model.as_ref(), &lines.join("\n"))?;
    }
    writeln!(std::io::stdout(), "{}", lines.join("\n"))?;
    Ok(ExitCode::SUCCESS)
}

fn fact(name: &str, value: impl ToString) -> String {
    format!("{name:<16}{}", safe(&value.to_string()))
}

fn describe(file: &ModelFile) -> Result<Vec<String>, file::Error> {
    let mut lines = vec![
        fact("kind", file.kind()),
        fact("id", file.id()),
        fact("format", file.format()),
        fact("size", format!("{} bytes", count(file.size() as u64))),
    ];
    if mope_lab::model::Kind::named(file.kind()).is_some() {
        lines.extend(describe_offline(&Model::read(file, &mope_nn::Cpu)?));
    } else if file.kind() == Meter::KIND {
        lines.extend(describe_meter(Meter::from_file(file)?.model()));
    } else if crate::online::is_online(file) {
        lines.extend(online::describe(file)?);
    } else {
        settings("", &file.settings()?, &mut lines);
    }
    Ok(lines)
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

fn describe_meter(model: &mope_core::pack::Model) -> [String; 3] {
    let fingerprints = model.common.iter().map(|table| table.fingerprints() as u64).sum();
    [
        fact("common", format!("{} fingerprints of passwords", count(fingerprints))),
        fact("dictionary", format!("{} words and names", count(model.dictionary.words() as u64))),
        fact("network", format!("integer LSTM, {} wide", model.network.width())),
    ]
}

fn describe_offline(model: &Model) -> Vec<String> {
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
            let counters = Counters::NAMES.iter().zip(&prior[clusters..]);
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
