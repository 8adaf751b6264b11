//! A batch of prefixes under a mixture.

use mope_core::alphabet::{self, TOKENS};
use mope_nn::vectorised;

use super::{Experts, Gate, Mixture, gate};
use crate::cluster::Structure;
use crate::offline::guesser::{Prefixes, Step};

type Member<'m> = Box<dyn Prefixes<'m> + 'm>;

pub(super) struct MixtureBatch<'m> {
    mixture: &'m Mixture,
    /// Each holds one expert's distribution for each prefix, or several where they share an LSTM.
    members: Vec<Member<'m>>,
    structures: Vec<Structure>,
    /// For each prefix, a weight for each expert.
    weights: Vec<f32>,
    next: Vec<f32>,
}

impl<'m> MixtureBatch<'m> {
    pub fn start(mixture: &'m Mixture) -> Self {
        let frozen = match &mixture.experts {
            Experts::Whole(networks) => networks.iter().map(|network| network.frozen()).collect(),
            Experts::Heads(_, frozen) => vec![frozen],
        };
        let networks = frozen.into_iter().map(|frozen| Box::new(frozen.start()) as Member);
        let members =
            networks.chain(mixture.counting_experts().map(|expert| expert.root())).collect();
        Self::new(mixture, members, vec![Structure::default()], |prior, _, weights| {
            weights.copy_from_slice(prior)
        })
    }

    /// `posterior(prior, switch, weights)` fills in the weights if the gate is that one.
    fn new(
        mixture: &'m Mixture,
        members: Vec<Member<'m>>,
        structures: Vec<Structure>,
        posterior: impl FnOnce(&[f32], f32, &mut [f32]),
    ) -> Self {
        let (rows, experts) = (structures.len(), mixture.expert_count());
        let mut weights = vec![0.0; rows * experts];
        match &mixture.gate {
            Gate::Distance { beta } => mixture.clusters.gate(&structures, *beta, &mut weights),
            Gate::Posterior { prior, switch } => posterior(prior, *switch, &mut weights),
        }
        let (mut next, outputs) = (vec![0.0; rows * TOKENS], ExpertOutputs::of(&members, rows));
        vectorised!({
            for (row, (next, weights)) in
                next.chunks_exact_mut(TOKENS).zip(weights.chunks_exact(experts)).enumerate()
            {
                let mut sum = [0.0; TOKENS];
                for (expert, &weight) in weights.iter().enumerate() {
                    for (sum, probability) in sum.iter_mut().zip(outputs.at(expert, row)) {
                        *sum += weight * probability;
                    }
                }
                next.copy_from_slice(&sum);
            }
        });
        Self { mixture, members, structures, weights, next }
    }

    /// Each expert's distribution of the next token, for each prefix.
    pub fn outputs(&self) -> ExpertOutputs<'_> {
        ExpertOutputs::of(&self.members, self.structures.len())
    }

    pub fn advance(&self, steps: &[Step]) -> Self {
        let members = self.members.iter().map(|member| member.extend(steps)).collect();
        let structure = |step: &Step| {
            self.structures[step.parent as usize].then(alphabet::character(step.token))
        };
        Self::new(
            self.mixture,
            members,
            steps.iter().map(structure).collect(),
            |prior, switch, weights| {
                let outputs = self.outputs();
                for (step, weights) in steps.iter().zip(weights.chunks_exact_mut(prior.len())) {
                    let before = &self.weights[step.parent as usize * prior.len()..];
                    for (expert, (weight, before)) in weights.iter_mut().zip(before).enumerate() {
                        *weight = before
                            * outputs.at(expert, step.parent as usize)[usize::from(step.token)];
                    }
                    gate::update(weights, prior, switch);
                }
            },
        )
    }
}

impl<'m> Prefixes<'m> for MixtureBatch<'m> {
    fn next(&self) -> &[f32] {
        &self.next
    }

    fn extend(&self, steps: &[Step]) -> Member<'m> {
        Box::new(self.advance(steps))
    }
}

/// For each expert, its distributions and their stride.
pub(super) struct ExpertOutputs<'a>(Vec<(&'a [f32], usize)>);

impl<'a> ExpertOutputs<'a> {
    fn of(members: &'a [Member], rows: usize) -> Self {
        let experts = |all: &'a [f32]| {
            (0..all.len() / rows).step_by(TOKENS).map(move |at| (&all[at..], all.len() / rows))
        };
        Self(members.iter().flat_map(|member| experts(member.next())).collect())
    }

    #[inline(always)]
    pub fn at(&self, expert: usize, row: usize) -> &[f32; TOKENS] {
        let (all, stride) = self.0[expert];
        all[row * stride..].first_chunk().expect("a row has every token")
    }
}
