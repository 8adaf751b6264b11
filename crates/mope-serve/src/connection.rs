//! Accepting and ending connections. `axum::serve` sets no limit on their number or their time, so
//! one silent client would keep it from ever stopping.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Semaphore, watch};
use tokio::time::sleep;

use crate::MAX_CONNECTIONS;

/// Connections are closed at this age, which also ends one whose client has stopped reading.
const MAX_AGE: Duration = Duration::from_secs(300);
/// The most bytes that are buffered from a client, and so the most in a request's headers.
const MAX_BUFFER: usize = 64 << 10;
/// Accepting fails when file descriptors run out, which takes a moment to pass.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

/// Serves connections until `stop`, and returns when all have ended.
pub(crate) async fn accept(
    listener: TcpListener,
    router: Router,
    timeout: Duration,
    stop: impl Future<Output = ()>,
) {
    let slots = Arc::new(Semaphore::new(MAX_CONNECTIONS as usize));
    let (stopping, stopped) = watch::channel(());
    let accepting = async {
        while let Ok(slot) = Arc::clone(&slots).acquire_owned().await {
            let Ok((stream, _)) = listener.accept().await else {
                sleep(ACCEPT_PAUSE).await;
                continue;
            };
            let serving = serve(stream, router.clone(), timeout, stopped.clone());
            tokio::spawn(async move {
                serving.await;
                drop(slot);
            });
        }
    };
    tokio::select! {
        () = accepting => {}
        () = stop => {}
    }
    drop((listener, stopping));
    let _ = slots.acquire_many(MAX_CONNECTIONS).await;
}

/// Serves one connection. Its errors are the client's, and end it without a word.
async fn serve(
    stream: TcpStream,
    router: Router,
    timeout: Duration,
    mut stopped: watch::Receiver<()>,
) {
    let _ = stream.set_nodelay(true);
    let mut connection = pin!(
        http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(timeout)
            .max_buf_size(MAX_BUFFER)
            .half_close(true)
            .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router))
    );
    tokio::select! {
        biased;
        _ = &mut connection => return,
        _ = stopped.changed() => {}
        () = sleep(MAX_AGE) => {}
    }
    connection.as_mut().graceful_shutdown();
    // Enough for a request that has just begun: its body, then its rating.
    let _ = tokio::time::timeout(2 * timeout, connection).await;
}
