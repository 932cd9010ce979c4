//! Turns a line into a request, and an answer into a line.

use std::fmt::Display;

use anyhow::{Context, Result, bail};
use ctxc_proto::request::{Ask, Request};
use ctxc_proto::wire::{self, PROTOCOL, Reply};

/// The request on the line. An error is the reason to refuse it.
///
/// A request to stop is taken in any protocol, since that is how `ctxc` replaces a daemon of another release.
pub fn decode_request(line: &[u8]) -> Result<Request> {
    let envelope = wire::decode(line).context("not a ctxc message")?;
    if envelope.protocol != PROTOCOL && !matches!(envelope.body, Ok(Request::Stop(_))) {
        let age = if envelope.protocol > PROTOCOL { "newer" } else { "older" };
        bail!("protocol {} is {age} than this daemon's, which is {PROTOCOL}", envelope.protocol);
    }
    envelope.body.context("bad request")
}

/// The line that answers a request. The request is passed so that the compiler holds the answer to the type it names.
pub fn reply<R: Ask>(_request: &R, answer: Result<R::Reply>) -> Vec<u8> {
    match answer {
        Ok(answer) => wire::encode(&Reply::Ok(answer)),
        Err(error) => refusal(error),
    }
}

pub fn refusal(cause: impl Display) -> Vec<u8> {
    wire::encode(&Reply::<()>::Error(format!("{cause:#}").trim_end().to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(protocol: u32, body: &str) -> Result<Request> {
        decode_request(format!(r#"{{"protocol":{protocol},"release":"9.9.9","body":{body}}}"#).as_bytes())
    }

    #[test]
    fn another_protocol_is_refused_for_all_but_a_stop() {
        let status = r#"{"ask":"status","query":{"launch":{"dir":"/p","env":{"home":"/home/me"}}}}"#;
        assert!(matches!(decode(1, status), Ok(Request::Status(_))));
        assert_eq!(decode(0, status).unwrap_err().to_string(), "protocol 0 is older than this daemon's, which is 1");
        assert_eq!(decode(2, "7").unwrap_err().to_string(), "protocol 2 is newer than this daemon's, which is 1");
        for protocol in [0, 1, 2] {
            assert!(matches!(decode(protocol, r#"{"ask":"stop"}"#), Ok(Request::Stop(_))));
        }
    }
}
