//! The network that a meter gets.

use crate::offline::distil::{Distillation, distil};
use crate::offline::network::Sizes;
use crate::offline::{Corpus, Kind, Model};
use crate::train::{Error, Run};

/// The sizes of a meter's network.
const SIZES: Sizes = Sizes { embedding: 64, lstm: 96, dense: 64 };

/// How to distil a meter's network from a list of this many distinct passwords.
pub fn student_recipe(distinct: usize) -> Distillation {
    Distillation::small(SIZES, distinct)
}

/// Whether a model can be a meter's network as it is.
pub fn is_student(model: &Model) -> bool {
    model.kind == Kind::Student && model.network().is_some_and(|network| network.sizes() == SIZES)
}

/// The student to [`build`](super::build) a meter from: the teacher itself if it already is one,
/// and otherwise a new one.
pub fn student(
    run: &Run,
    recipe: &Distillation,
    teacher: Model,
    corpus: &Corpus,
) -> Result<Model, Error> {
    if is_student(&teacher) { Ok(teacher) } else { distil(run, recipe, &teacher, corpus) }
}
