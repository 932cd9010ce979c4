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

fn exchange(sandbox: &Sandbox, request: &[u8]) -> Value {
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
fn the_sample_request_of_the_manual_gets_the_fields_of_its_sample_reply() {
    let sandbox = Sandbox::new(SMALL);
    sandbox.run(&["daemon", "start"]);
    let manual = include_str!("../../docs/daemon.md");
    let mut samples = manual.lines().map(str::trim).filter(|line| line.starts_with(r#"{"protocol":"#));
    let sample_request = samples
        .next()
        .unwrap()
        .replace(r#""/p""#, &json!(sandbox.path("project")).to_string())
        .replace(r#""/home/me""#, &json!(sandbox.path("home")).to_string());
    let sample_reply: Value = serde_json::from_str(samples.next().unwrap()).unwrap();

    let reply = exchange(&sandbox, format!("{sample_request}\n").as_bytes());
    assert_eq!(reply["protocol"], sample_reply["protocol"]);
    let status = sandbox.json(&["status"]);
    for field in sample_reply["body"]["ok"].as_object().unwrap().keys() {
        assert_eq!(reply["body"]["ok"].get(field), Some(&status[field]), "{field}");
    }
}

#[test]
fn bad_clients_affect_nobody_else() {
    let sandbox = Sandbox::new(&format!("//- project/CLAUDE.md\n{}", filler(100_000)));
    let tokens = sandbox.tokens();
    let pid = sandbox.daemon("pid");
    let mut half = connect(&sandbox);
    let mut deaf = connect(&sandbox);
    let _mute = connect(&sandbox);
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
            let (mut stream, _) = listener.accept().unwrap();
            let mut line = String::new();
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
        let mut stream = connect(&sandbox);
        let mut reply = Vec::new();
        let _ = stream.write_all(request(&sandbox, "status").as_bytes()).and_then(|()| stream.read_to_end(&mut reply));
        reply
    };
    assert_eq!(std::thread::scope(|scope| scope.spawn(as_nobody).join().unwrap()), b"");
    assert!(sandbox.read("state/ctxcd.log").contains("another user"));
}
