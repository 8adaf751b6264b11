//! One GPU's queue of work: what is recorded, when it is sent, and how results come back.
#![allow(unsafe_code)]

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use cudarc::driver::sys::CUresult;
use cudarc::driver::{CudaContext, CudaStream, DriverError};

use super::launcher::Launcher;
use super::memory::{Memory, Pool};
use super::queue::{Argument, Kernel, Queue};
use super::staging::{Staging, StagingPool};
use crate::{DeviceError, View};

/// The queue is sent unasked when this many words wait to be copied, or when it holds on to one part
/// in `RETIRED_SHARE` of the card's memory.
const MAX_TRAFFIC: usize = 1 << 21;
const RETIRED_SHARE: usize = 16;

pub type Result<T = ()> = std::result::Result<T, DeviceError>;

impl From<DriverError> for DeviceError {
    fn from(error: DriverError) -> Self {
        Self(match error.0 {
            CUresult::CUDA_ERROR_OUT_OF_MEMORY => {
                "the GPU is out of memory; free some, or use --device cpu".into()
            }
            code => format!("the CUDA driver reported {code:?}"),
        })
    }
}

/// Receives the buffer of a program's outputs when the program is sent.
type Ticket = Arc<OnceLock<Arc<Staging>>>;

pub struct Gpu {
    stream: Arc<CudaStream>,
    queue: Queue,
    ticket: Ticket,
    pool: Pool,
    max_retired_bytes: usize,
    staging: StagingPool,
    pub launcher: Launcher,
}

/// Whether there is an NVIDIA driver, and it does not say that it has no card.
pub fn is_present() -> bool {
    use CUresult::{CUDA_ERROR_NO_DEVICE, CUDA_ERROR_STUB_LIBRARY};
    // SAFETY: this loads NVIDIA's library, whose initialisers we trust. Without the check, cudarc
    // would panic.
    let has_driver = unsafe { cudarc::driver::sys::is_culib_present() };
    has_driver
        && !matches!(
            CudaContext::device_count(),
            Ok(0) | Err(DriverError(CUDA_ERROR_NO_DEVICE | CUDA_ERROR_STUB_LIBRARY))
        )
}

impl Gpu {
    /// Opens the first GPU, and returns its name too.
    pub fn open() -> Result<(Self, String)> {
        if !is_present() {
            return Err(DeviceError("no NVIDIA GPU with a driver was found".into()));
        }
        let context = CudaContext::new(0)?;
        // SAFETY: all work goes through one stream, which orders it.
        unsafe { context.disable_event_tracking() };
        let stream = context.new_stream()?;
        let gpu = Self {
            queue: Queue::new(),
            ticket: Ticket::default(),
            pool: Pool::new(stream.clone()),
            max_retired_bytes: context.total_mem()? / RETIRED_SHARE,
            staging: StagingPool::default(),
            launcher: Launcher::new(stream.clone())?,
            stream,
        };
        Ok((gpu, context.name()?))
    }

    /// Memory with arbitrary contents.
    pub fn allocate(&mut self, floats: usize) -> Result<Memory> {
        // Kernels index by `u32`, with room to overshoot by a tile.
        if i32::try_from(floats).is_err() {
            return Err(DeviceError("a matrix is too large for the GPU; use --device cpu".into()));
        }
        if self.pool.retired_bytes() > self.max_retired_bytes {
            self.submit()?;
        }
        self.pool.allocate(floats, &self.queue).or_else(|_| {
            self.submit()?;
            self.pool.release();
            self.stream.synchronize()?;
            Ok(self.pool.allocate(floats, &self.queue)?)
        })
    }

    /// Records a call of a kernel; see [`Queue::push`].
    ///
    /// # Safety
    /// The arguments match its parameters after the first, it stays within what they point to, and
    /// it writes only through those that say so.
    pub unsafe fn record(
        &mut self,
        kernel: Kernel,
        threads: usize,
        arguments: &[Argument],
    ) -> Result {
        self.queue.push(kernel, threads, arguments);
        if self.queue.traffic() > MAX_TRAFFIC { self.submit() } else { Ok(()) }
    }

    /// Records a copy to the host, and returns where it will be.
    fn record_download(&mut self, view: View) -> Result<(Ticket, usize)> {
        let floats = view.span().len();
        let (ticket, start) = (self.ticket.clone(), self.queue.reserve_output(floats));
        let arguments = [Argument::Output(start), view.into()];
        // SAFETY: both sides have that many floats.
        unsafe { self.record(Kernel::Vector("copy"), floats, &arguments) }?;
        Ok((ticket, start))
    }

    /// Sends the queue to the GPU, without waiting for it.
    pub fn submit(&mut self) -> Result {
        let (words, outputs) = (self.queue.traffic(), self.queue.outputs());
        if words > 0 {
            let address = self.launcher.reserve(words - outputs)?;
            let mut staging = self.staging.take(self.stream.context(), words)?;
            let (output, program) = (staging.address, &mut staging.words_mut()?[outputs..]);
            let (launches, length) = self.queue.encode(program, address, output);
            // SAFETY: `record`'s callers vouched for the jobs. The pool keeps their memory until
            // `recycle`, and the staging buffer waits for the stream before it is changed or freed.
            let sent = unsafe { self.launcher.run(&program[..length], &launches) };
            staging.lend(&self.stream)?;
            sent?;
            let staging = self.staging.keep(staging);
            std::mem::take(&mut self.ticket).get_or_init(|| staging);
        }
        self.pool.recycle();
        Ok(())
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        // Kernels must not be unloaded while they run. After an error, none does.
        let _ = self.stream.synchronize();
    }
}

/// The GPU until its first failure, and that failure afterwards.
#[derive(Clone)]
pub struct SharedGpu(Arc<Mutex<Result<Gpu>>>);

impl SharedGpu {
    pub fn new(gpu: Gpu) -> Self {
        Self(Arc::new(Mutex::new(Ok(gpu))))
    }

    fn lock(&self) -> MutexGuard<'_, Result<Gpu>> {
        self.0.lock().expect("no thread panicked")
    }

    pub fn status(&self) -> Result {
        self.lock().as_ref().map(drop).map_err(Clone::clone)
    }

    /// Does some work, unless the GPU has failed.
    pub fn attempt<T>(&self, work: impl FnOnce(&mut Gpu) -> Result<T>) -> Option<T> {
        let mut state = self.lock();
        work(state.as_mut().ok()?).map_err(|error| *state = Err(error)).ok()
    }

    /// The values that a view will hold after the work that has been recorded.
    pub fn download(&self, view: View) -> Download {
        let (ticket, start) = self.attempt(|gpu| gpu.record_download(view)).unzip();
        let range = start.unwrap_or(0)..start.unwrap_or(0) + view.span().len();
        Download { gpu: self.clone(), ticket: ticket.into(), range, values: OnceLock::new() }
    }
}

/// Values on their way to the host, which waits only when it first reads them. They are zeros if the
/// GPU has failed.
pub struct Download {
    gpu: SharedGpu,
    ticket: Mutex<Option<Ticket>>,
    range: Range<usize>,
    values: OnceLock<Vec<f32>>,
}

impl Download {
    pub fn into_values(mut self) -> Vec<f32> {
        self.values.take().unwrap_or_else(|| self.wait())
    }

    /// Waits for the values, and lets go of their staging buffer. Other threads can record meanwhile.
    fn wait(&self) -> Vec<f32> {
        let ticket = self.ticket.lock().expect("no thread panicked").take();
        let read = |ticket: Ticket| {
            if ticket.get().is_none() {
                self.gpu.attempt(|gpu| if ticket.get().is_none() { gpu.submit() } else { Ok(()) });
            }
            let values = ticket.get()?.read(self.range.clone());
            values.map_or_else(|error| self.gpu.attempt(|_| Err(error.into())), Some)
        };
        ticket.and_then(read).unwrap_or_else(|| vec![0.0; self.range.len()])
    }
}

impl AsRef<[f32]> for Download {
    fn as_ref(&self) -> &[f32] {
        self.values.get_or_init(|| self.wait())
    }
}
