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

use super::protocol::{decode_request, refusal};
use super::service::Service;
use super::turns::ProjectTurns;
use crate::process::instance::Instance;
use crate::process::job::RequestJob;
use crate::workspace::MonitorTask;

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
        options.security_descriptor(super::pipe_access::this_user_only()?)
    };
    options.create_tokio()
}

/// Serves until the daemon is told to stop. Returns the connections that are waiting for it to be gone.
pub async fn serve(listener: Listener, service: Service, instance: Arc<Instance>) -> Vec<Stream> {
    let server = Arc::new(SocketServer {
        service,
        instance,
        long_requests: Semaphore::new(1),
        turns: ProjectTurns::default(),
        glance_turns: ProjectTurns::default(),
        awaiting_exit: Mutex::default(),
    });
    tokio::select! {
        () = accept_clients(&listener, &server) => {}
        () = server.instance.stop.notified() => {}
        Ok(()) = tokio::signal::ctrl_c() => {}
        Some(()) = terminated() => {}
    }
    std::mem::take(&mut server.awaiting_exit.lock())
}

async fn accept_clients(listener: &Listener, server: &Arc<SocketServer>) {
    loop {
        match listener.accept().await {
            Ok(stream) if is_same_user(&stream) => {
                let client = ClientConnection { stream: BufReader::new(stream), server: server.clone() };
                tokio::spawn(client.answer_requests());
            }
            Ok(_) => tracing::warn!("refused a connection from another user"),
            // The process is most likely out of descriptors, until some clients have timed out.
            Err(_) => sleep(HEARTBEAT).await,
        }
    }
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

/// What all the connections share.
struct SocketServer {
    service: Service,
    instance: Arc<Instance>,
    long_requests: Semaphore,
    turns: ProjectTurns,
    /// Prompts and hooks have turns of their own, so that they never queue behind long work.
    glance_turns: ProjectTurns,
    /// These connections stay open until the process ends, which is how their clients learn that it has.
    awaiting_exit: Mutex<Vec<Stream>>,
}

impl SocketServer {
    /// Works out the reply on a thread of its own, once the request's project has a turn free.
    async fn answer_on_thread(self: Arc<Self>, request: Request, job: Arc<RequestJob>) -> Vec<u8> {
        let is_glance = matches!(request, Request::Glance(_) | Request::Edited(_));
        let is_light = is_glance || matches!(request, Request::Status(_));
        let turns = if is_glance { &self.glance_turns } else { &self.turns };
        let turn = match request.launch() {
            Some(launch) => Some(turns.take(&launch.dir).await),
            None => None,
        };
        let work = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            let reply = self.service.answer(&request, &job);
            let task = if is_light { MonitorTask::LightWorkDone } else { MonitorTask::HeavyWorkDone };
            self.service.workspace.tell_monitor(task);
            reply
        });
        work.await.unwrap_or_else(|_| refusal("the daemon failed; its log says where"))
    }
}

struct ClientConnection {
    stream: BufReader<Stream>,
    server: Arc<SocketServer>,
}

impl ClientConnection {
    async fn answer_requests(mut self) -> io::Result<()> {
        loop {
            let line = timeout(CLIENT_PATIENCE, self.read_line()).await??;
            if !line.ends_with(b"\n") {
                if line.len() >= MAX_REQUEST_BYTES {
                    self.send(&refusal(wire::too_long(MAX_REQUEST_BYTES))).await?;
                }
                return Ok(());
            }
            if self.server.instance.is_outdated() {
                // With no answer, the client starts the new program and asks again.
                self.stop_daemon();
                return Ok(());
            }
            match decode_request(&line) {
                Err(error) => return self.send(&refusal(error)).await,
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
        self.server.awaiting_exit.lock().push(self.stream.into_inner());
        self.server.instance.stop.notify_one();
    }

    /// The next line. It has no line end if the input ended first, or if it is too long.
    async fn read_line(&mut self) -> io::Result<Vec<u8>> {
        let mut line = Vec::new();
        (&mut self.stream).take(ORDINARY_REQUEST_BYTES as u64).read_until(b'\n', &mut line).await?;
        if line.len() == ORDINARY_REQUEST_BYTES && !line.ends_with(b"\n") {
            let _turn = self.server.long_requests.acquire().await;
            (&mut self.stream).take((MAX_REQUEST_BYTES - line.len()) as u64).read_until(b'\n', &mut line).await?;
        }
        Ok(line)
    }

    async fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        timeout(CLIENT_PATIENCE, self.stream.get_mut().write_all(bytes)).await?
    }

    async fn answer(&mut self, request: Request) -> io::Result<()> {
        if let Some(reply) = self.server.service.answer_at_once(&request) {
            return self.send(&reply).await;
        }
        let job = Arc::new(RequestJob::new(request.wants_progress()));
        let work = self.server.clone().answer_on_thread(request, job.clone());
        self.send_when_done(work, &job).await.inspect_err(|_| job.abandon())
    }

    /// Sends heartbeats until the reply is ready. A heartbeat fails when the client has gone. The end of the client's
    /// input proves nothing: a script may close that half and still wait for the reply.
    async fn send_when_done(&mut self, work: impl Future<Output = Vec<u8>>, job: &RequestJob) -> io::Result<()> {
        let mut work = std::pin::pin!(work);
        loop {
            match timeout(HEARTBEAT, &mut work).await {
                Ok(reply) => return self.send(&reply).await,
                Err(_) => self.send(&job.heartbeat()).await?,
            }
        }
    }

    /// Sends the project's summary, and then each of its events until the client leaves.
    async fn stream_changes(mut self, watch: Watch) -> io::Result<()> {
        let Some(background) = &self.server.service.workspace.background else { return Ok(()) };
        let mut changes = background.changes.subscribe();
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
