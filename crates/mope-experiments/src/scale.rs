//! The sizes of the samples.

/// How large the samples are.
pub struct Scale {
    pub(crate) training_accounts: u64,
    pub(crate) test_accounts: u64,
    /// Monte Carlo draws for the paper's mixture, which runs some fifty LSTMs on every prefix.
    pub(crate) slow_draws: u32,
    /// Monte Carlo draws for each expert alone.
    pub(crate) expert_draws: u32,
    /// Ranks are checked up to ten to this power.
    pub(crate) rank_decades: u32,
    pub(crate) tiny_models: bool,
}

impl Scale {
    /// The sizes behind the published figures.
    pub const FULL: Self = Self {
        training_accounts: 100_000,
        test_accounts: 5_000,
        slow_draws: 30_000,
        expert_draws: 5_000,
        rank_decades: 6,
        tiny_models: false,
    };
    /// Sizes for trying the experiments in seconds. The results mean nothing.
    pub const TINY: Self = Self {
        training_accounts: 1_000,
        test_accounts: 100,
        slow_draws: 1_000,
        expert_draws: 200,
        rank_decades: 4,
        tiny_models: true,
    };
}
