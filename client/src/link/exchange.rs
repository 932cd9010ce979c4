//! One request on the socket and its replies, with a limit on waiting.

use std::io::{self, BufReader, ErrorKind, Read};
use std::time::{Duration, Instant};

use ctxc_proto::places::Places;
use ctxc_proto::wire::{self, Reply};
use interprocess::ConnectWaitMode;
use interprocess::local_socket::prelude::*;
use interprocess::local_socket::{ConnectOptions, Stream};
use serde::de::DeserializeOwned;

use super::{Failure, progress};

const PROBE: Duration = Duration::from_millis(100);

/// How long to wait for the daemon.
#[derive(Clone, Copy)]
pub enum Patience {
    Until(Instant),
    /// Wait as long as something, if only a heartbeat, arrives this often.
    Silence(Duration),
    Endless,
}

impl Patience {
    fn left(self) -> Option<Duration> {
        match self {
            // A time-out of zero would mean none.
            Self::Until(deadline) => {
                Some(deadline.saturating_duration_since(Instant::now()).max(Duration::from_micros(1)))
            }
            Self::Silence(limit) => Some(limit),
            Self::Endless => None,
        }
    }
}

pub struct Exchange(BufReader<TimedChannel>);

struct TimedChannel {
    channel: Channel,
    patience: Patience,
}

impl Read for TimedChannel {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.channel.receive(buffer, self.patience.left())
    }
}

fn is_timeout(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::TimedOut | ErrorKind::WouldBlock)
}

fn interrupted(error: io::Error) -> Failure {
    if is_timeout(&error) { Failure::Silent } else { Failure::Dropped }
}

fn not_connected(error: io::Error) -> Failure {
    // EACCES is a folder's permissions, which starting a daemon mends or reports.
    #[cfg(unix)]
    if rustix::io::Errno::from_io_error(&error) == Some(rustix::io::Errno::PERM) {
        return Failure::Forbidden;
    }
    if is_timeout(&error) { Failure::Silent } else { Failure::Absent }
}

impl Exchange {
    pub fn open(places: &Places, request: Vec<u8>, patience: Patience) -> Result<Self, Failure> {
        let stream = connect(places, patience.left()).map_err(not_connected)?;
        let channel = Channel::send(stream, request, patience.left()).map_err(interrupted)?;
        Ok(Self(BufReader::new(TimedChannel { channel, patience })))
    }

    pub fn set_patience(&mut self, patience: Patience) {
        self.0.get_mut().patience = patience;
    }

    pub fn next_line(&mut self) -> Result<Vec<u8>, Failure> {
        progress::read_reply(&mut self.0).map_err(interrupted)?.ok_or(Failure::Dropped)
    }

    pub fn next<T: DeserializeOwned>(&mut self) -> Result<Reply<T>, Failure> {
        match wire::decode(&self.next_line()?) {
            Ok(envelope) if envelope.is_this_release() => envelope.body.map_err(|_| Failure::OtherRelease),
            _ => Err(Failure::OtherRelease),
        }
    }
}

fn connect(places: &Places, limit: Option<Duration>) -> io::Result<Stream> {
    let wait = limit.map_or(ConnectWaitMode::Unbounded, ConnectWaitMode::Timeout);
    let stream = ConnectOptions::new().name(places.socket_name()?).wait_mode(wait).connect_sync()?;
    // A socket under /tmp could be another user's.
    #[cfg(unix)]
    if stream.peer_creds()?.euid() != Some(rustix::process::geteuid().as_raw()) {
        return Err(ErrorKind::PermissionDenied.into());
    }
    Ok(stream)
}

pub fn is_listening(places: &Places) -> bool {
    connect(places, Some(PROBE)).is_ok()
}

/// Returns the id of the process behind the socket, as the system reports it.
pub fn listener_pid(places: &Places) -> Option<u32> {
    let peer = connect(places, Some(PROBE)).and_then(|stream| stream.peer_creds()).ok()?;
    u32::try_from(i64::from(peer.pid()?)).ok()
}

#[cfg(unix)]
struct Channel(Stream);

#[cfg(unix)]
impl Channel {
    fn send(mut stream: Stream, request: Vec<u8>, limit: Option<Duration>) -> io::Result<Self> {
        stream.set_send_timeout(limit)?;
        io::Write::write_all(&mut stream, &request)?;
        Ok(Self(stream))
    }

    fn receive(&mut self, buffer: &mut [u8], limit: Option<Duration>) -> io::Result<usize> {
        // macOS refuses this once the peer has closed, though its last bytes can still be read.
        let _ = self.0.set_recv_timeout(limit);
        self.0.read(buffer)
    }
}

/// Named pipes have no time-outs, so a thread does the waiting.
#[cfg(windows)]
struct Channel(crate::link::pump::Pump);

#[cfg(windows)]
impl Channel {
    fn send(mut stream: Stream, request: Vec<u8>, _: Option<Duration>) -> io::Result<Self> {
        Ok(Self(crate::link::pump::Pump::start(move || io::Write::write_all(&mut stream, &request).map(|()| stream))))
    }

    fn receive(&mut self, buffer: &mut [u8], limit: Option<Duration>) -> io::Result<usize> {
        self.0.receive(buffer, limit)
    }
}
