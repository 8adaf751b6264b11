//! Choosing where networks run.

use anyhow::{Context, Result};
use mope_nn::{Cpu, Device};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Choice {
    /// A GPU where there is one, and otherwise the CPU
    Auto,
    Cpu,
    Cuda,
}

/// The threads and the device. Flatten it into a command's arguments.
#[derive(clap::Args)]
pub struct ComputeArgs {
    /// The number of threads [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Where the networks run
    #[arg(long, value_enum, default_value = "auto")]
    device: Choice,
}

impl ComputeArgs {
    /// Whether `--device cuda` was given.
    pub fn demands_gpu(&self) -> bool {
        matches!(self.device, Choice::Cuda)
    }

    /// Starts the threads and opens the device. Call it once, before any parallel work.
    pub fn start(&self) -> Result<&'static dyn Device> {
        start_threads(self.threads)?;
        match self.device {
            Choice::Auto if has_gpu() => Ok(cuda().unwrap_or_else(|cause| {
                eprintln!("mope: using the CPU: {cause}");
                &Cpu
            })),
            Choice::Auto | Choice::Cpu => Ok(&Cpu),
            Choice::Cuda => cuda().context("cannot use --device cuda"),
        }
    }

    /// As [`start`](Self::start), for work that has no use for a GPU, which takes seconds to open.
    pub fn start_on_cpu(&self) -> Result<&'static dyn Device> {
        start_threads(self.threads)?;
        Ok(&Cpu)
    }
}

/// Starts this many threads, or one for each core.
pub fn start_threads(threads: Option<u16>) -> Result<()> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0).into()).build_global()?)
}

#[cfg(feature = "cuda")]
fn has_gpu() -> bool {
    mope_nn::Cuda::is_present()
}

#[cfg(not(feature = "cuda"))]
fn has_gpu() -> bool {
    false
}

#[cfg(feature = "cuda")]
fn cuda() -> Result<&'static dyn Device> {
    Ok(Box::leak(Box::new(mope_nn::Cuda::open()?)))
}

#[cfg(not(feature = "cuda"))]
fn cuda() -> Result<&'static dyn Device> {
    anyhow::bail!("this build has no CUDA support; install it with --features cuda")
}
