//! Records calls of kernels, and groups them into as few launches as their order allows.
//!
//! This is list scheduling, as soon as possible. A job goes in the wave after the last one that wrote
//! what it touches or read what it writes. The jobs of one kernel in a wave are one launch, so the
//! steps of many experts, recorded one after another, run as batched products.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::product::Variant;

/// Threads in a block, as in `jobs.cu`.
pub const BLOCK: usize = 256;
/// The floats in the widest load.
pub const VECTOR: usize = 4;
/// `Job` and `Launch` in `jobs.cu`.
const ARGUMENTS: usize = 11;
const JOB_WORDS: usize = 2 + 2 * ARGUMENTS;
pub const LAUNCH_WORDS: usize = 4;

/// A kernel of `kernels/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kernel {
    /// One of `layers.cu`.
    Scalar(&'static str),
    /// One that takes [`VECTOR`] floats a thread. Where a job is not aligned for that, the queue
    /// takes its scalar twin.
    Vector(&'static str),
    /// The matrix product.
    Product(Variant),
}

/// The last waves that used an allocation. They change only under `&mut Queue`.
pub struct History {
    queue: u64,
    written: AtomicU64,
    touched: AtomicU64,
}

/// Floats on the device.
#[derive(Clone, Copy)]
pub struct Region<'a> {
    pub address: u64,
    pub history: &'a History,
}

/// A kernel's argument.
#[derive(Clone, Copy)]
pub enum Argument<'a> {
    /// A pointer to floats that the kernel reads.
    Read(Region<'a>),
    /// A pointer to floats that it writes, and may read.
    Write(Region<'a>),
    /// A pointer to a copy of these 32-bit words.
    Words(&'a [u32]),
    /// A pointer to the room in the host's memory that [`Queue::reserve_output`] gave.
    Output(usize),
    /// A null pointer.
    Null,
    /// A `u32`.
    Size(usize),
    /// The length of a row, which a vector kernel gets in vectors.
    Columns(usize),
    /// A `float`.
    Real(f32),
}

/// An argument whose address may not be known until the queue is encoded.
#[derive(Clone, Copy)]
enum Slot {
    Bits(u64),
    Words(usize),
    Output(usize),
}

struct Job {
    wave: u64,
    kernel: Kernel,
    threads: u32,
    slots: [Slot; ARGUMENTS],
}

/// One kernel over some jobs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Launch {
    pub kernel: Kernel,
    pub blocks: u32,
    jobs: usize,
}

/// The work that has not yet been sent to the GPU.
pub struct Queue {
    id: u64,
    jobs: Vec<Job>,
    words: Vec<u32>,
    outputs: usize,
    /// The last wave that was sent, and the last that was recorded.
    sent: u64,
    last: u64,
}

fn narrow(size: usize) -> u32 {
    u32::try_from(size).expect("a kernel's sizes are under 2³²")
}

impl Queue {
    pub fn new() -> Self {
        static QUEUES: AtomicU64 = AtomicU64::new(0);
        let id = QUEUES.fetch_add(1, Relaxed);
        Self { id, jobs: Vec::new(), words: Vec::new(), outputs: 0, sent: 0, last: 0 }
    }

    /// The history of a new allocation, which only this queue accepts.
    pub fn history(&self) -> History {
        History { queue: self.id, written: 0.into(), touched: 0.into() }
    }

    /// The words that must go to the GPU and come back, at most.
    pub fn traffic(&self) -> usize {
        self.jobs.len() * (LAUNCH_WORDS + JOB_WORDS) + self.words.len() + self.outputs
    }

    /// The floats that jobs send to the host.
    pub fn outputs(&self) -> usize {
        self.outputs
    }

    /// Makes room for more of them, and returns its start.
    pub fn reserve_output(&mut self, floats: usize) -> usize {
        let start = self.outputs;
        self.outputs += floats.next_multiple_of(VECTOR);
        start
    }

    /// Records a call of a kernel on this many threads, or on this many floats if it is a vector one.
    pub fn push(&mut self, kernel: Kernel, threads: usize, arguments: &[Argument]) {
        assert!(arguments.len() <= ARGUMENTS);
        if threads == 0 {
            return;
        }
        let aligned = |argument: &Argument| match *argument {
            Argument::Read(region) | Argument::Write(region) => {
                region.address.is_multiple_of((VECTOR * size_of::<f32>()) as u64)
            }
            Argument::Columns(cols) => cols.is_multiple_of(VECTOR),
            _ => true,
        };
        let fits = threads.is_multiple_of(VECTOR) && arguments.iter().all(aligned);
        let (kernel, lanes) = match kernel {
            Kernel::Vector(_) if fits => (kernel, VECTOR),
            Kernel::Vector(name) => (Kernel::Scalar(name), 1),
            _ => (kernel, 1),
        };
        let mut slots = [Slot::Bits(0); ARGUMENTS];
        for (slot, argument) in slots.iter_mut().zip(arguments) {
            *slot = match *argument {
                Argument::Read(region) | Argument::Write(region) => Slot::Bits(region.address),
                Argument::Words(words) => {
                    let start = self.words.len();
                    self.words.extend_from_slice(words);
                    self.words.resize(self.words.len().next_multiple_of(VECTOR), 0);
                    Slot::Words(start)
                }
                Argument::Output(start) => Slot::Output(start),
                Argument::Null => Slot::Bits(0),
                Argument::Size(size) => Slot::Bits(narrow(size).into()),
                Argument::Columns(cols) => Slot::Bits(narrow(cols / lanes).into()),
                Argument::Real(real) => Slot::Bits(real.to_bits().into()),
            };
        }
        let wave = self.schedule(kernel, arguments);
        self.jobs.push(Job { wave, kernel, threads: narrow(threads / lanes), slots });
    }

    /// The first wave in which a job may run, or the next if it can then join the job before it. The
    /// wave is noted in the histories.
    fn schedule(&mut self, kernel: Kernel, arguments: &[Argument]) -> u64 {
        let uses = arguments.iter().filter_map(|argument| match argument {
            Argument::Read(region) => Some((region.history, false)),
            Argument::Write(region) => Some((region.history, true)),
            _ => None,
        });
        let after = uses.clone().map(|(history, writes)| {
            assert_eq!(history.queue, self.id, "the memory belongs to this device");
            if writes { &history.touched } else { &history.written }.load(Relaxed)
        });
        let first = after.fold(self.sent, u64::max) + 1;
        let joins =
            self.jobs.last().is_some_and(|job| (job.wave, job.kernel) == (first + 1, kernel));
        let wave = first + u64::from(joins);
        for (history, writes) in uses {
            history.touched.store(wave.max(history.touched.load(Relaxed)), Relaxed);
            if writes {
                history.written.store(wave, Relaxed);
            }
        }
        self.last = self.last.max(wave);
        wave
    }

    /// Empties the queue into a program: the launches' headers, their jobs, and the jobs' words.
    /// The GPU will see it at `address`, and the outputs at `output`. Returns the launches and the
    /// program's length.
    pub fn encode(
        &mut self,
        program: &mut [u32],
        address: u64,
        output: u64,
    ) -> (Vec<Launch>, usize) {
        self.jobs.sort_by_cached_key(|job| (job.wave, job.kernel));
        let groups: Vec<_> =
            self.jobs.chunk_by(|a, b| (a.wave, a.kernel) == (b.wave, b.kernel)).collect();
        let first_job = groups.len() * LAUNCH_WORDS;
        let first_word = first_job + self.jobs.len() * JOB_WORDS;
        let length = first_word + self.words.len();
        program[first_word..length].copy_from_slice(&self.words);

        let pointer = |base: u64, word: usize| base + (word * size_of::<u32>()) as u64;
        let halves = |bits: u64| [bits as u32, (bits >> 32) as u32];
        let (mut launches, mut at) = (Vec::new(), first_job);
        for (index, jobs) in groups.into_iter().enumerate() {
            let ([low, high], mut blocks) = (halves(pointer(address, at)), 0);
            for job in jobs {
                let arguments = job.slots.map(|slot| match slot {
                    Slot::Bits(bits) => halves(bits),
                    Slot::Words(start) => halves(pointer(address, first_word + start)),
                    Slot::Output(start) => halves(pointer(output, start)),
                });
                program[at..at + 2].copy_from_slice(&[narrow(blocks), job.threads]);
                program[at + 2..at + JOB_WORDS].copy_from_slice(arguments.as_flattened());
                blocks += (job.threads as usize).div_ceil(BLOCK);
                at += JOB_WORDS;
            }
            let header = [low, high, narrow(jobs.len()), narrow(blocks)];
            program[index * LAUNCH_WORDS..][..LAUNCH_WORDS].copy_from_slice(&header);
            launches.push(Launch { kernel: jobs[0].kernel, blocks: header[3], jobs: jobs.len() });
        }
        self.jobs.clear();
        self.words.clear();
        (self.outputs, self.sent) = (0, self.last);
        (launches, length)
    }
}

#[cfg(test)]
mod tests {
    use super::Argument::{Columns, Read, Words, Write};
    use super::Kernel::{Scalar, Vector};
    use super::*;

    fn region(history: &History) -> Region<'_> {
        Region { address: 64, history }
    }

    /// Each launch's kernel and number of jobs.
    fn drain(queue: &mut Queue) -> Vec<(Kernel, usize)> {
        let (launches, _) = queue.encode(&mut vec![0; queue.traffic()], 0, 0);
        launches.iter().map(|launch| (launch.kernel, launch.jobs)).collect()
    }

    #[test]
    fn independent_chains_share_their_launches() {
        let mut queue = Queue::new();
        let weights = queue.history();
        for _ in 0..3 {
            let own = queue.history();
            queue.push(Scalar("z"), 1, &[Write(region(&own)), Read(region(&weights))]);
            queue.push(Scalar("a"), 1, &[Write(region(&own))]);
        }
        assert_eq!(drain(&mut queue), [(Scalar("z"), 3), (Scalar("a"), 3)]);
    }

    #[test]
    fn a_write_is_ordered_with_every_other_use() {
        let mut queue = Queue::new();
        let [x, y] = [(); 2].map(|()| queue.history());
        let [x, y] = [&x, &y].map(region);
        queue.push(Scalar("e"), 1, &[Write(y)]);
        queue.push(Scalar("d"), 1, &[Write(y), Read(x)]);
        // An earlier reader does not hide the later one from the write that follows.
        queue.push(Scalar("e"), 1, &[Read(x)]);
        queue.push(Scalar("c"), 1, &[Write(x)]);
        queue.push(Scalar("b"), 1, &[Read(x)]);
        let expected = [("e", 2), ("d", 1), ("c", 1), ("b", 1)];
        assert_eq!(drain(&mut queue), expected.map(|(name, jobs)| (Scalar(name), jobs)));

        // What was sent holds nothing back.
        queue.push(Scalar("a"), 1, &[Write(x)]);
        queue.push(Scalar("a"), 1, &[Write(y)]);
        assert_eq!(drain(&mut queue), [(Scalar("a"), 2)]);
    }

    #[test]
    fn a_job_waits_one_wave_to_join_its_neighbour() {
        let mut queue = Queue::new();
        let [x, y] = [(); 2].map(|()| queue.history());
        queue.push(Scalar("a"), 1, &[Write(region(&x))]);
        queue.push(Scalar("b"), 1, &[Write(region(&x))]);
        queue.push(Scalar("b"), 1, &[Write(region(&y))]);
        assert_eq!(drain(&mut queue), [(Scalar("a"), 1), (Scalar("b"), 2)]);
    }

    #[test]
    fn a_job_that_is_not_aligned_takes_the_scalar_kernel() {
        let mut queue = Queue::new();
        let history = queue.history();
        for (address, floats, cols, expected) in [
            (64, 24, 8, Vector("k")),
            (68, 24, 8, Scalar("k")),
            (64, 24, 6, Scalar("k")),
            (64, 26, 8, Scalar("k")),
        ] {
            let region = Region { address, history: &history };
            queue.push(Vector("k"), floats, &[Read(region), Columns(cols)]);
            assert_eq!(drain(&mut queue), [(expected, 1)]);
        }
    }

    #[test]
    fn a_program_points_at_its_own_jobs_and_words() {
        let mut queue = Queue::new();
        queue.push(Scalar("k"), BLOCK + 1, &[Words(&[7])]);
        queue.push(Scalar("k"), 5, &[Words(&[8, 9])]);
        let mut program = vec![0; queue.traffic()];
        queue.encode(&mut program, 4_000, 0);
        let follow = |pointer: u32| &program[(pointer as usize - 4_000) / 4..];
        assert_eq!(program[2..4], [2, 3]);
        let second = &follow(program[0])[JOB_WORDS..];
        assert_eq!((&second[..2], &follow(second[2])[..2]), (&[2, 5][..], &[8, 9][..]));
    }

    #[test]
    #[should_panic(expected = "belongs to this device")]
    fn memory_of_another_device_is_refused() {
        Queue::new().push(Scalar("k"), 1, &[Read(region(&Queue::new().history()))]);
    }
}
