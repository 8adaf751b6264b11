//! Tiny models of every kind.

use mope_lab::offline::network::Sizes;
use mope_lab::offline::{self, Corpus, Kind, Recipe};
use mope_lab::online::distil::{Distillation, Teacher, distil};
use mope_lab::online::{self, Architecture, BertSizes, CursorSizes, LstmSizes, Pairs};
use mope_lab::pack;
use mope_lab::train::Run;

/// A file of each kind, with its name.
pub fn tiny_models() -> Vec<(String, Vec<u8>)> {
    let stems = ["owl", "Elk", "7", "a!"];
    let corpus: Corpus =
        (0..40).map(|n| (format!("{}{}", stems[n % 4], n * 3), 1 + n as u64 % 5)).collect();
    let mut files = online_models(&corpus);
    let best = Kind::TRAINED.map(|kind| (kind, "best", Recipe::best(corpus.len())));
    for (kind, preset, mut recipe) in
        best.into_iter().chain([(Kind::Mope, "paper", Recipe::paper())])
    {
        recipe.sizes =
            Sizes { embedding: 2, lstm: 16, dense: if kind == Kind::Fla { 32 } else { 4 } };
        recipe.pretraining.epochs = 1;
        recipe.clustering.candidates = vec![2];
        (recipe.max_length, recipe.draws) = (8, 100);
        let model = offline::train(&Run::quiet(1), kind, &recipe, &corpus).unwrap();
        files.push((format!("{kind}-{preset}"), model.to_bytes()));
        if let (Kind::Fla, Some(network)) = (kind, model.network()) {
            let words = "word\t1\towl\nname\t9\telk\nlist\towl\telk\tant\n".parse().unwrap();
            files.push(("meter".into(), pack::build(network, &model.curve, &corpus, Some(&words))));
        }
    }
    files
}

fn online_models(corpus: &Corpus) -> Vec<(String, Vec<u8>)> {
    let changed: Vec<_> = corpus.iter().map(|(old, _)| (old, format!("{old}1"))).collect();
    let (pairs, _) = Pairs::usable(&changed);
    let sizes = LstmSizes { embedding: 2, lstm: 16, layers: 1 };
    let architectures = [
        Architecture::Cursor(CursorSizes { embedding: 2, lstm: 16, dense: 4 }),
        Architecture::Edits { sizes, beam: 4 },
        Architecture::Pass2path(sizes),
        Architecture::Passbert(BertSizes { layers: 1, width: 4, heads: 2, feed_forward: 4 }),
        Architecture::Targuess,
    ];
    let mut files = Vec::new();
    for (index, architecture) in architectures.into_iter().enumerate() {
        let best = online::Recipe::best(architecture.kind(), pairs.total()).with_epochs(Some(8));
        let mut recipe = online::Recipe { architecture, ..best };
        recipe.schedule.rate = 0.1;
        recipe.experts.clustering.candidates = vec![2];
        let model = online::train(&Run::quiet(1), &recipe, &pairs).unwrap();
        files.push((format!("online-{index}"), model.to_bytes()));
        if let Some(teacher) = Teacher::of(&model) {
            let sizes = CursorSizes { embedding: 2, lstm: 16, dense: 16 };
            let recipe = Distillation { sizes, draws: 30, ..Distillation::small(pairs.total()) };
            files
                .push(("tweaks".into(), distil(&Run::quiet(1), &recipe, teacher, &pairs).unwrap()));
        }
    }
    files
}
