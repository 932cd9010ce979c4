//! Takes requests and sends replies: on the [`socket`] as a daemon, or on [`pipes`] for a single command.
//!
//! Both hand each request to the [`service`], which picks one of the [`answers`].

mod answers;
mod lifecycle;
#[cfg(windows)]
mod pipe_access;
mod pipes;
mod protocol;
mod service;
mod socket;
mod turns;

pub use self::lifecycle::run_daemon;
pub use self::pipes::answer_on_pipes;
