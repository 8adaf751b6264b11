//! The meter behind HTTP: `POST /v1/estimate`, a health check, an OpenAPI document and a demo page.
//!
//! Nothing here logs, so nothing here can log a password.

mod connection;
mod estimate;
mod origin;
mod problem;
mod routes;

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use mope_screen::Screen;

pub use origin::Origin;

/// The most bytes in a request's body.
pub const MAX_BODY: usize = 1 << 20;
/// The most requests in a batch.
pub const MAX_BATCH: usize = 1000;
/// The most connections that are served at once. Others wait to be accepted.
pub const MAX_CONNECTIONS: u32 = 1000;

/// What a server answers with, and to whom.
pub struct Config {
    /// The meter and its lists. If a list cannot be read, the request fails.
    pub screen: Screen,
    /// The other sites whose pages may call the server.
    pub allowed_origins: Vec<Origin>,
    /// How long a request has for each of its headers, its body and its rating.
    pub timeout: Duration,
}

impl Config {
    /// This screen, for no other origin, with a timeout of ten seconds.
    pub fn new(screen: Screen) -> Self {
        Self { screen, allowed_origins: Vec::new(), timeout: Duration::from_secs(10) }
    }
}

/// A server that listens and does not answer yet.
pub struct Server {
    listener: TcpListener,
    config: Config,
}

impl Server {
    /// Starts to listen. Port 0 takes any free one.
    pub fn bind(address: SocketAddr, config: Config) -> io::Result<Self> {
        let listener = TcpListener::bind(address)?;
        listener.set_nonblocking(true)?;
        Ok(Self { listener, config })
    }

    /// Where it listens.
    pub fn address(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    /// Answers until SIGTERM or Ctrl-C, then finishes the requests it has begun. It calls `ready`
    /// once those signals are caught.
    pub fn run(self, ready: impl FnOnce()) -> io::Result<()> {
        // Batches run on the blocking threads. More of them than cores would only add memory.
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let mut runtime = tokio::runtime::Builder::new_multi_thread();
        runtime.max_blocking_threads(cores).enable_all().build()?.block_on(async {
            let stop = stop_signal()?;
            ready();
            self.run_until(stop).await
        })
    }

    /// Answers on the caller's Tokio runtime until `stop`, then finishes the requests it has begun.
    pub async fn run_until(self, stop: impl Future<Output = ()>) -> io::Result<()> {
        let origins = origin::Guard::new(self.config.allowed_origins.clone(), self.address()?);
        let timeout = self.config.timeout;
        let router = routes::router(Arc::new(self.config), origins);
        let listener = tokio::net::TcpListener::from_std(self.listener)?;
        connection::accept(listener, router, timeout, stop).await;
        Ok(())
    }
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
