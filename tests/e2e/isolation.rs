//! One project, client, session, process or host can't harm another.

#![cfg(target_os = "linux")]

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::drive::{Drive, Trouble};
use crate::sandbox::{CTXC, SMALL, Sandbox, fed, filler, is_running, lacks_namespaces, rows, succeeded, wait_for};

fn with_many_rules(sandbox: &Sandbox, project: &str) {
    for index in 0..100 {
        sandbox.write(&format!("{project}/.claude/rules/{index}.md"), format!("Rule {index} of {project}."));
    }
}

fn glance(sandbox: &Sandbox, project: &str) -> UnixStream {
    let body = json!({ "ask": "glance", "launch": { "dir": sandbox.path(project), "env": {} } });
    let mut stream = UnixStream::connect(sandbox.path("state/run/ctxcd.sock")).unwrap();
    writeln!(stream, "{}", json!({ "protocol": 1, "release": "", "body": body })).unwrap();
    stream
}

fn sockets(pid: u64) -> usize {
    let open = fs::read_dir(format!("/proc/{pid}/fd")).unwrap().flatten();
    open.filter(|fd| fd.path().read_link().is_ok_and(|target| target.to_string_lossy().starts_with("socket"))).count()
}

#[test]
fn a_hung_project_holds_up_no_answer_history_or_overview() {
    let sandbox = Sandbox::new(&format!("{SMALL}//- stuck/CLAUDE.md\nStuck.\n"));
    let drive = Drive::new(&sandbox);
    drive.start_daemon();
    sandbox.run(&["status", "../stuck"]);
    sandbox.wait_until_watched();
    drive.start(Trouble::StatHangs, "/stuck");
    sandbox.write("stuck/CLAUDE.md", "Changed.");
    drive.wait_until_hung("/stuck");

    let waiting: Vec<_> = (0..100).map(|_| glance(&sandbox, "stuck")).collect();
    waiting.iter().for_each(|stream| _ = BufReader::new(stream).read_line(&mut String::new()).unwrap());
    let threads = fs::read_dir(format!("/proc/{}/task", sandbox.daemon("pid"))).unwrap().count();
    assert!(threads < 50, "{threads} threads");
    drop(waiting);

    sandbox.write("project/CLAUDE.md", filler(40));
    wait_for(|| sandbox.recorded_events() == 2);
    sandbox.assert_fresh();
    let all = sandbox.json(&["status", "--all"]);
    assert_eq!((rows(&all["projects"]).count(), &all["errors"][0]["project"]), (1, &json!(sandbox.path("stuck"))));
}

#[test]
fn reads_that_hang_in_one_first_scan_do_not_stall_another() {
    let sandbox = Sandbox::new("");
    ["project", "stuck"].iter().for_each(|project| with_many_rules(&sandbox, project));
    let drive = Drive::new(&sandbox);
    drive.start_daemon();
    drive.start(Trouble::OpenHangs, "/stuck/");
    let _asking = glance(&sandbox, "stuck");
    drive.wait_until_hung("/stuck/");
    assert_eq!(sandbox.json(&["status"])["always_files"], 100);
}

#[test]
fn the_status_line_gives_up_on_a_hung_project_with_or_without_the_daemon() {
    let sandbox = Sandbox::new("//- stuck/CLAUDE.md\nStuck.\n");
    let drive = Drive::new(&sandbox);
    drive.start_daemon();
    drive.start(Trouble::StatHangs, "/stuck");
    let input = json!({ "cwd": sandbox.path("stuck") }).to_string();
    let arguments = ["statusline", "--deadline=1000"];
    for mut command in [sandbox.ctxc(&arguments), drive.ctxc(&[&arguments[..], &["--no-daemon"]].concat())] {
        let output = fed(&mut command, &input);
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(0), "ctxc …\n".as_bytes()));
    }
    drive.wait_until_hung("/stuck");
    drive.start(Trouble::OpenHangs, "/state/");
    assert_eq!(fed(&mut drive.ctxc(&arguments), &input).stdout, "ctxc …\n".as_bytes());
    drive.end(Trouble::OpenHangs);
}

#[test]
fn work_stops_when_its_client_leaves_and_leaves_nothing_wrong_behind() {
    let sandbox = Sandbox::new("");
    with_many_rules(&sandbox, "project");
    let drive = Drive::new(&sandbox);
    drive.start_daemon();
    let pid = sandbox.daemon("pid");
    drive.start(Trouble::OpenHangs, "/rules/");
    let mut client = sandbox.ctxc(&["optimize"]).stdout(Stdio::null()).spawn().unwrap();
    drive.wait_until_hung("/rules/");
    let with_client = sockets(pid);
    client.kill().and_then(|()| client.wait()).unwrap();
    wait_for(|| sockets(pid) < with_client);
    drive.end(Trouble::OpenHangs);

    // A load holds the lock that this one waits for, and this one hangs before it parses a rule.
    sandbox.write("project/CLAUDE.md", "New.");
    drive.start(Trouble::OpenHangs, "project/CLAUDE.md");
    let mut next = sandbox.ctxc(&["status"]).stdout(Stdio::null()).spawn().unwrap();
    drive.wait_until_hung("project/CLAUDE.md");
    assert!(sandbox.daemon("files_parsed") < 100);
    drive.end(Trouble::OpenHangs);
    assert!(next.wait().unwrap().success());
    sandbox.assert_fresh();
}

#[test]
fn a_run_without_the_daemon_ends_with_its_client() {
    let sandbox = Sandbox::new(SMALL);
    let drive = Drive::new(&sandbox);
    drive.start(Trouble::OpenHangs, "CLAUDE.md");
    let mut client = drive.ctxc(&["status", "--no-daemon"]).spawn().unwrap();
    drive.wait_until_hung("CLAUDE.md");
    let child = succeeded(sandbox.program("ps").args(["-o", "pid=", "--ppid", &client.id().to_string()]));
    client.kill().and_then(|()| client.wait()).unwrap();
    wait_for(|| !is_running(child.trim().parse().unwrap()));
}

#[test]
fn a_passing_read_error_is_neither_remembered_nor_history() {
    let sandbox = Sandbox::new(SMALL);
    let drive = Drive::new(&sandbox);
    drive.start_daemon();
    sandbox.wait_until_watched();
    drive.start(Trouble::OpenFails, "project/CLAUDE.md");
    sandbox.write("project/CLAUDE.md", filler(40));
    // Many looks later, the file is no longer so new that it would be read again anyway.
    (0..20).for_each(|_| assert_eq!(sandbox.json(&["status"])["unreadable_files"], 1));
    drive.end(Trouble::OpenFails);
    sandbox.assert_fresh();
    let history = sandbox.json(&["history"]);
    assert_eq!((rows(&history["events"]).count(), &history["events"][1]["always_tokens"]), (2, &json!(40)));
}

#[test]
fn known_projects_outlive_a_read_error_at_start() {
    let sandbox = Sandbox::new(&format!("{SMALL}//- other/CLAUDE.md\nOther.\n"));
    sandbox.run(&["status"]);
    sandbox.run(&["daemon", "stop"]);
    let drive = Drive::new(&sandbox);
    drive.start(Trouble::OpenFails, "projects.json");
    drive.start_daemon();
    drive.end(Trouble::OpenFails);
    sandbox.run(&["status", "../other"]);
    sandbox.run(&["daemon", "restart"]);
    assert_eq!(sandbox.daemon("projects"), 2);
}

#[test]
fn windows_on_different_models_keep_their_own_and_leave_the_history_alone() {
    for has_ids in [true, false] {
        let sandbox = Sandbox::new(&format!("//- project/CLAUDE.md\n{}", filler(1000)));
        for _ in 0..5 {
            for (model, tokens) in [("claude-opus-4-7", " 1k "), ("claude-sonnet-4-6", " ~704 ")] {
                let input = json!({ "session_id": has_ids.then_some(model), "model": { "id": model } });
                let line = fed(&mut sandbox.ctxc(&["statusline"]), &input.to_string()).stdout;
                assert!(String::from_utf8_lossy(&line).contains(tokens), "{}", line.escape_ascii());
                sandbox.run(&["history"]);
            }
        }
        assert_eq!(sandbox.recorded_events(), 2);
        let refresh = json!({ "session_id": "claude-opus-4-7", "model": { "id": "claude-opus-4-7" } });
        fed(&mut sandbox.ctxc(&["statusline"]), &refresh.to_string());
        assert_eq!(sandbox.json(&["status"])["estimated"], has_ids);
    }
}

#[test]
fn a_lock_that_names_a_bystander_gets_nobody_killed() {
    let sandbox = Sandbox::new(SMALL);
    let mut bystander = sandbox.program("cat").stdin(Stdio::piped()).spawn().unwrap();
    sandbox.write("state/run/ctxcd.lock", bystander.id().to_string());
    let lock = fs::File::open(sandbox.path("state/run/ctxcd.lock")).unwrap();
    lock.lock_shared().unwrap();
    sandbox.run(&["status"]);
    assert!(bystander.wait().unwrap().success());
    assert_eq!(sandbox.read("state/run/ctxcd.lock"), "");
}

/// The silent listener is this test, which would not survive a signal.
#[test]
fn a_silent_listener_that_is_no_daemon_only_loses_the_socket() {
    let sandbox = Sandbox::new(&format!("{SMALL}//- state/run/ctxcd.lock\n"));
    let _listener = UnixListener::bind(sandbox.path("state/run/ctxcd.sock")).unwrap();
    sandbox.run(&["status"]);
    assert_eq!(sandbox.daemon("projects"), 1);
}

#[test]
fn hosts_that_share_a_home_folder_each_have_a_daemon_and_record_an_edit_once() {
    if lacks_namespaces() {
        return;
    }
    let sandbox = Sandbox::new(&format!("{SMALL}//- a/CLAUDE.md\nA.\n//- b/CLAUDE.md\nB.\n"));
    let elsewhere = |arguments: &str| -> Value {
        let script = format!("echo elsewhere > /proc/sys/kernel/hostname && '{CTXC}' {arguments} --json");
        serde_json::from_str(&succeeded(sandbox.program("unshare").args(["--uts", "sh", "-c", &script]))).unwrap()
    };
    sandbox.run(&["status"]);
    let here = sandbox.daemon("pid");
    elsewhere("status");
    elsewhere("status ../a");
    let there = elsewhere("daemon status")["pid"].clone();
    sandbox.run(&["status", "../b"]);
    elsewhere("daemon stop");
    assert!(there.is_u64() && there != here && sandbox.daemon("pid") == here);
    assert!(!sandbox.read("state/ctxcd.log").contains("rebuilding"));
    sandbox.run(&["daemon", "restart"]);
    assert_eq!(sandbox.daemon("projects"), 2);

    for tokens in [100, 200] {
        sandbox.write("project/CLAUDE.md", filler(tokens));
        sandbox.run(&["history"]);
    }
    let history = elsewhere("history");
    elsewhere("daemon stop");
    assert_eq!(rows(&history["events"]).count(), 3);
}
