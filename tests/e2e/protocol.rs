//! The socket, as other programs and other releases see it.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixListener, UnixStream};

use serde_json::{Value, json};

use crate::sandbox::{PATIENCE, SMALL, Sandbox, filler};

const SOCKET: &str = "state/run/ctxcd.sock";

fn connect(sandbox: &Sandbox) -> UnixStream {
    let stream = UnixStream::connect(sandbox.path(SOCKET)).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream
}

pub fn exchange(sandbox: &Sandbox, request: &[u8]) -> Value {
    let mut stream = connect(sandbox);
    // The daemon stops reading a message that is too long.
    let _ = stream.write_all(request);
    let reply = BufReader::new(stream).lines().map(Result::unwrap).find(|line| !line.is_empty());
    serde_json::from_str(&reply.unwrap()).unwrap()
}

fn request(sandbox: &Sandbox, ask: &str) -> String {
    let query = json!({ "launch": { "dir": sandbox.path("project"), "env": {} } });
    format!(
        "{}\n",
        json!({ "protocol": 1, "release": "a script", "body": { "ask": ask, "query": query, "text": true } })
    )
}

#[test]
fn a_program_written_against_protocol_1_is_answered() {
    let sandbox = Sandbox::new(SMALL);
    let tokens = sandbox.tokens();
    let reply = exchange(&sandbox, request(&sandbox, "status").as_bytes());
    assert_eq!((&reply["protocol"], &reply["release"]), (&json!(1), &json!(env!("CARGO_PKG_VERSION"))));
    assert_eq!(reply["body"]["ok"]["always_tokens"], tokens);
}

#[test]
fn bad_clients_affect_nobody_else() {
    let sandbox = Sandbox::new(&format!("//- project/CLAUDE.md\n{}", filler(100_000)));
    let (tokens, pid) = (sandbox.tokens(), sandbox.daemon("pid"));
    let (mut half, mut deaf, _mute) = (connect(&sandbox), connect(&sandbox), connect(&sandbox));
    half.write_all(br#"{"protocol":1,"rel"#).unwrap();
    deaf.write_all(request(&sandbox, "context").repeat(20).as_bytes()).unwrap();

    let refusal = |request: &[u8]| exchange(&sandbox, request)["body"]["error"].as_str().unwrap().to_owned();
    assert!(refusal(b"\xff\x00junk\n").starts_with("not a ctxc message"));
    assert!(refusal(&["[".repeat(100_000).as_bytes(), b"\n"].concat()).starts_with("not a ctxc message"));
    assert!(refusal(request(&sandbox, "dance").as_bytes()).starts_with("bad request"));
    assert!(
        refusal(request(&sandbox, "status").replace("\"protocol\":1", "\"protocol\":2").as_bytes()).contains("newer")
    );
    assert_eq!(refusal(&vec![b'x'; 17 << 20]), "the message is over 16 MiB");
    assert_eq!((sandbox.tokens(), sandbox.daemon("pid")), (tokens, pid));
}

#[test]
fn a_daemon_of_another_release_is_stopped_and_replaced() {
    let sandbox = Sandbox::new(SMALL);
    fs::create_dir_all(sandbox.path("state/run")).unwrap();
    let listener = UnixListener::bind(sandbox.path(SOCKET)).unwrap();
    let other = std::thread::spawn(move || {
        loop {
            let (mut stream, mut line) = (listener.accept().unwrap().0, String::new());
            BufReader::new(&stream).read_line(&mut line).unwrap();
            let _ = stream.write_all(b"{\"protocol\":7,\"release\":\"9.0.0\",\"body\":\"unheard of\"}\n");
            if line.contains("\"stop\"") {
                drop(listener);
                break;
            }
        }
    });
    sandbox.run(&["status"]);
    other.join().unwrap();
    assert_eq!(sandbox.json(&["daemon", "status"])["release"], env!("CARGO_PKG_VERSION"));
}

#[cfg(target_os = "linux")]
#[test]
fn another_user_cannot_connect() {
    let sandbox = Sandbox::new(SMALL);
    sandbox.run(&["daemon", "start"]);
    assert_eq!(sandbox.path("state/run").metadata().unwrap().permissions().mode() & 0o777, 0o700);
    if !rustix::process::geteuid().is_root() {
        return crate::sandbox::skip("root, to be a second user");
    }
    // Even with every permission opened up, the daemon checks who is calling.
    for path in ["", "state", "state/run", SOCKET] {
        fs::set_permissions(sandbox.path(path), fs::Permissions::from_mode(0o777)).unwrap();
    }
    let as_nobody = || {
        rustix::thread::set_thread_uid(rustix::process::Uid::from_raw(crate::sandbox::NOBODY)).unwrap();
        let (mut stream, mut reply) = (connect(&sandbox), Vec::new());
        let _ = stream.write_all(request(&sandbox, "status").as_bytes()).and_then(|()| stream.read_to_end(&mut reply));
        reply
    };
    assert_eq!(std::thread::scope(|scope| scope.spawn(as_nobody).join().unwrap()), b"");
    assert!(sandbox.read("state/ctxcd.log").contains("another user"));
}
