//! What `mope inspect` says of an online model or a tweak model.

use mope_core::file::{Error, ModelFile};
use mope_core::tweak::TweakModel;
use mope_lab::online::{Architecture, Model, Origin};
use mope_report::text::count;

use super::{describe_clusters, fact, settings};

pub fn describe(file: &ModelFile) -> Result<Vec<String>, Error> {
    if file.kind() == TweakModel::KIND {
        let width = TweakModel::read(file)?.layers().encoder.width();
        let network = fact("network", format!("integer LSTM encoder-decoder of width {width}"));
        return Ok(with_origin(vec![network], &file.settings()?));
    }
    let model = Model::read(file, &mope_nn::Cpu)?;
    let (network, own) = match model.architecture() {
        Architecture::Cursor(_) => ("LSTM encoder-decoder with a cursor", "output layers"),
        Architecture::Edits { .. } => ("LSTM encoder-decoder over edits", "networks"),
        Architecture::Pass2path(_) => ("LSTM encoder-decoder over edits of key presses", ""),
        Architecture::Passbert(_) => ("transformer", ""),
        Architecture::Targuess => return Ok(vec![trained_on(&model.origin)]),
    };
    let mut lines = vec![fact("network", network)];
    if let Some(mixture) = model.mixture() {
        lines.push(fact("experts", format!("{} {own}", mixture.clusters().count())));
        lines.push(fact("gate", format!("centre distance, β {}", mixture.beta())));
    }
    lines = with_origin(lines, &model.origin);
    lines.extend(model.mixture().map(|mixture| describe_clusters(mixture.clusters())));
    Ok(lines)
}

fn trained_on(origin: &Origin) -> String {
    fact("trained on", format!("{} pairs", count(origin.pairs)))
}

fn with_origin(mut lines: Vec<String>, origin: &Origin) -> Vec<String> {
    lines.extend([trained_on(origin), fact("seed", origin.seed), "\nRecipe".to_owned()]);
    settings("", &origin.recipe, &mut lines);
    lines
}
