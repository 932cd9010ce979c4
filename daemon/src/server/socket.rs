//! The socket. Each client has a task of its own, with limits, so that none can hold up another.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use ctxc_proto::history::Cause;
use ctxc_proto::places::Places;
use ctxc_proto::request::{Request, Watch};
use ctxc_proto::wire::{self, HEARTBEAT, MAX_REQUEST_BYTES, Reply};
use interprocess::local_socket::ListenerOptions;
use interprocess::local_socket::tokio::{Listener, Stream, prelude::*};
use parking_lot::Mutex;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::sync::{Semaphore, broadcast};
use tokio::time::{sleep, timeout};

use crate::process::instance::Instance;
use crate::process::job::Errand;
use crate::server::service::{self, Service};
use crate::server::turns::Turns;
use crate::workspace::task::Task;

const CLIENT_PATIENCE: Duration = Duration::from_secs(30);
/// Longer requests are read one at a time, which bounds the memory that clients can tie up.
const ORDINARY_REQUEST_BYTES: usize = 64 << 10;

/// The caller holds the lock, so a socket that is still there is a dead daemon's.
pub fn bind(places: &Places) -> io::Result<Listener> {
    let options = ListenerOptions::new().name(places.socket_name()?).reclaim_name(false);
    #[cfg(unix)]
    let _ = std::fs::remove_file(places.socket());
    #[cfg(windows)]
    let options = {
        use interprocess::os::windows::local_socket::ListenerOptionsExt;
        options.security_descriptor(crate::server::pipe_access::this_user_only()?)
    };
    options.create_tokio()
}

struct Shared {
    service: Arc<Service>,
    instance: Arc<Instance>,
    long_requests: Semaphore,
    turns: Turns,
    /// Apart from the rest, so that a prompt never queues behind long work.
    glance_turns: Turns,
    /// Kept open until the process ends, which is how their clients learn that it has.
    awaiting_exit: Mutex<Vec<Stream>>,
}

/// Returns the connections that are waiting for the daemon to be gone.
pub async fn serve(listener: Listener, service: Arc<Service>, instance: Arc<Instance>) -> Vec<Stream> {
    let shared = Arc::new(Shared {
        service,
        instance,
        long_requests: Semaphore::new(1),
        turns: Turns::default(),
        glance_turns: Turns::default(),
        awaiting_exit: Mutex::default(),
    });
    let accept = async {
        loop {
            match listener.accept().await {
                Ok(stream) if is_same_user(&stream) => {
                    _ = tokio::spawn(Client { stream: BufReader::new(stream), shared: shared.clone() }.attend())
                }
                Ok(_) => tracing::warn!("refused a connection from another user"),
                // Out of descriptors, most likely, until some clients have timed out.
                Err(_) => sleep(HEARTBEAT).await,
            }
        }
    };
    tokio::select! {
        () = accept => {}
        () = shared.instance.stop.notified() => {}
        Ok(()) = tokio::signal::ctrl_c() => {}
        Some(()) = terminated() => {}
    }
    std::mem::take(&mut shared.awaiting_exit.lock())
}

#[cfg(unix)]
async fn terminated() -> Option<()> {
    use tokio::signal::unix::{SignalKind, signal};
    signal(SignalKind::terminate()).ok()?.recv().await
}

#[cfg(windows)]
async fn terminated() -> Option<()> {
    tokio::signal::windows::ctrl_shutdown().ok()?.recv().await
}

#[cfg(unix)]
fn is_same_user(stream: &Stream) -> bool {
    stream.peer_creds().is_ok_and(|peer| peer.euid() == Some(rustix::process::geteuid().as_raw()))
}

/// The pipe's security descriptor has already turned others away.
#[cfg(windows)]
fn is_same_user(_: &Stream) -> bool {
    true
}

async fn work_out(shared: Arc<Shared>, request: Request, errand: Arc<Errand>) -> Vec<u8> {
    let turns =
        if matches!(request, Request::Glance(_) | Request::Edited(_)) { &shared.glance_turns } else { &shared.turns };
    let turn = match request.launch() {
        Some(launch) => Some(turns.take(&launch.dir).await),
        None => None,
    };
    let work = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        let reply = shared.service.answer(&request, &errand);
        let is_light = matches!(request, Request::Glance(_) | Request::Edited(_) | Request::Status(_));
        if let Some(background) = shared.service.projects.background.as_ref().filter(|_| !is_light) {
            let _ = background.tasks.send(Task::ReleaseMemory);
        }
        reply
    });
    work.await.unwrap_or_else(|_| service::refusal("the daemon failed; its log says where"))
}

struct Client {
    stream: BufReader<Stream>,
    shared: Arc<Shared>,
}

impl Client {
    async fn attend(mut self) -> io::Result<()> {
        loop {
            let line = timeout(CLIENT_PATIENCE, self.read_line()).await??;
            if line.last() != Some(&b'\n') {
                if line.len() >= MAX_REQUEST_BYTES {
                    self.send(&service::refusal(wire::too_long(MAX_REQUEST_BYTES))).await?;
                }
                return Ok(());
            }
            if self.shared.instance.is_outdated() {
                // With no answer, the client starts the new program and asks again.
                self.stop_daemon();
                return Ok(());
            }
            match service::decode(&line) {
                Err(refusal) => return self.send(&refusal).await,
                Ok(Request::Watch(watch)) => return self.stream_changes(watch).await,
                Ok(stop @ Request::Stop(_)) => {
                    let _ = self.answer(stop).await;
                    self.stop_daemon();
                    return Ok(());
                }
                Ok(request) => self.answer(request).await?,
            }
        }
    }

    fn stop_daemon(self) {
        self.shared.awaiting_exit.lock().push(self.stream.into_inner());
        self.shared.instance.stop.notify_one();
    }

    async fn read_line(&mut self) -> io::Result<Vec<u8>> {
        let mut line = Vec::new();
        (&mut self.stream).take(ORDINARY_REQUEST_BYTES as u64).read_until(b'\n', &mut line).await?;
        if line.len() == ORDINARY_REQUEST_BYTES && line.last() != Some(&b'\n') {
            let _turn = self.shared.long_requests.acquire().await;
            (&mut self.stream).take((MAX_REQUEST_BYTES - line.len()) as u64).read_until(b'\n', &mut line).await?;
        }
        Ok(line)
    }

    async fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        timeout(CLIENT_PATIENCE, self.stream.get_mut().write_all(bytes)).await?
    }

    async fn answer(&mut self, request: Request) -> io::Result<()> {
        if let Some(reply) = self.shared.service.answer_at_once(&request) {
            return self.send(&reply).await;
        }
        let errand = Arc::new(Errand::new(request.wants_progress()));
        let work = work_out(self.shared.clone(), request, errand.clone());
        self.send_when_done(work, &errand).await.inspect_err(|_| errand.abandon())
    }

    /// A heartbeat fails when the client has gone. The end of its input proves nothing: a script
    /// may close that half and still wait for the reply.
    async fn send_when_done(&mut self, work: impl Future<Output = Vec<u8>>, errand: &Errand) -> io::Result<()> {
        let mut work = std::pin::pin!(work);
        loop {
            match timeout(HEARTBEAT, &mut work).await {
                Ok(reply) => return self.send(&reply).await,
                Err(_) => self.send(&errand.heartbeat()).await?,
            }
        }
    }

    async fn stream_changes(mut self, watch: Watch) -> io::Result<()> {
        let Some(mut changes) =
            self.shared.service.projects.background.as_ref().map(|background| background.changes.subscribe())
        else {
            return Ok(());
        };
        self.answer(watch.clone().into()).await?;
        loop {
            let change = tokio::select! {
                change = changes.recv() => change,
                _ = self.stream.read_u8() => return Ok(()),
            };
            match change {
                Ok((changed, event)) if changed == watch.launch && event.cause != Cause::FirstSeen => {
                    self.send(&wire::encode(&Reply::Ok(event))).await?
                }
                Ok(_) | Err(broadcast::error::RecvError::Lagged(_)) => {}
                Err(broadcast::error::RecvError::Closed) => return Ok(()),
            }
        }
    }
}
