//! Whatever happens to the daemon or its files, the next answer is right.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use rustix::process::Signal;

use crate::sandbox::{CTXC, SMALL, Sandbox, filler, is_running, rows, send, succeeded, wait_for};

const FIXABLE: &str = "//- project/CLAUDE.md\n# Shop\n//- project/.claude/rules/a.md\n---\nglobs: src/**\n---\nTabs.\n";

fn events(sandbox: &Sandbox) -> usize {
    rows(&sandbox.json(&["history"])["events"]).count()
}

fn cache_dir(sandbox: &Sandbox) -> PathBuf {
    let mut entries = sandbox.state.read_dir().unwrap().flatten();
    entries.find(|entry| entry.file_name().to_string_lossy().starts_with("cache-")).unwrap().path()
}

#[test]
fn kill_9_at_any_moment_loses_neither_history_nor_undo() {
    let sandbox = Sandbox::new(FIXABLE);
    sandbox.run(&["optimize", "--yes"]);
    for round in 1..=12 {
        let (pid, known) = (sandbox.daemon("pid"), events(&sandbox));
        (0..round * 3)
            .for_each(|index| sandbox.write(&format!("project/.claude/commands/{index}.md"), filler(round + index)));
        let mut asking = sandbox.ctxc(&["status"]).stdout(Stdio::null()).spawn().unwrap();
        // Each round lets the daemon get a little further.
        (0..round % 4).for_each(|_| _ = sandbox.daemon("pid"));
        send(pid, Signal::KILL);
        assert!(asking.wait().unwrap().success());
        sandbox.assert_fresh();
        assert!(events(&sandbox) > known);
    }
    sandbox.run(&["undo", "--yes"]);
    assert!(sandbox.read("project/.claude/rules/a.md").contains("globs"));
}

#[test]
fn damaged_sled_files_are_rebuilt() {
    let damages: [fn(Vec<u8>) -> Vec<u8>; 4] = [
        |bytes| bytes[..bytes.len() / 2].to_vec(),
        |_| Vec::new(),
        |bytes| (0..bytes.len().max(4096)).map(|index| (index * 31 % 251) as u8).collect(),
        |bytes| bytes.iter().enumerate().map(|(index, byte)| if index % 97 == 50 { !byte } else { *byte }).collect(),
    ];
    let sandbox = Sandbox::new(FIXABLE);
    sandbox.run(&["optimize", "--yes"]);
    for (damage, only_data) in damages.into_iter().flat_map(|damage| [(damage, true), (damage, false)]) {
        let known = events(&sandbox);
        sandbox.run(&["daemon", "stop"]);
        let cache = cache_dir(&sandbox);
        for file in cache
            .read_dir()
            .unwrap()
            .flatten()
            .filter(|file| file.path().is_file() && (!only_data || file.file_name() == "db"))
        {
            fs::write(file.path(), damage(fs::read(file.path()).unwrap())).unwrap();
        }
        sandbox.assert_fresh();
        assert_eq!((events(&sandbox), sandbox.daemon("projects")), (known, 1));
    }
    assert_eq!(sandbox.json(&["undo", "--yes"])["undone"], true);
}

#[test]
fn a_full_disk_costs_only_the_cache_and_refuses_edits() {
    let sandbox = Sandbox::new(FIXABLE);
    let known = events(&sandbox);
    sandbox.run(&["daemon", "stop"]);
    let with_no_room = |arguments: &str| {
        sandbox
            .program("sh")
            .args(["-c", &format!("trap '' XFSZ; ulimit -f 0; exec '{CTXC}' {arguments}")])
            .output()
            .unwrap()
    };
    assert!(with_no_room("daemon start").status.success());
    sandbox.write("project/CLAUDE.md", filler(30));
    sandbox.assert_fresh();
    assert_eq!(events(&sandbox), known);

    let before = sandbox.tree("project");
    let refused = with_no_room("optimize --yes");
    assert!(String::from_utf8_lossy(&refused.stderr).contains("the undo data can't be saved"), "{refused:?}");
    assert_eq!(sandbox.tree("project"), before);
}

#[test]
fn a_state_folder_that_cannot_be_written_still_gives_an_answer() {
    let mut sandbox = Sandbox::new(SMALL);
    sandbox.state = sandbox.path("project/CLAUDE.md/state");
    let output = sandbox.ctxc(&["status", "--json"]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("without the daemon: ctxcd: cannot create"), "{output:?}");
    assert_eq!(String::from_utf8_lossy(&output.stdout), sandbox.run(&["status", "--json", "--no-daemon"]));
    assert!(sandbox.run(&["doctor"]).contains("Make the state folder writable"));
}

#[test]
fn a_daemon_leaves_when_its_socket_or_state_is_deleted() {
    let sandbox = Sandbox::new(SMALL);
    for deleted in ["state/run/ctxcd.sock", "state/run", "state"] {
        sandbox.wait_until_watched();
        let old = sandbox.daemon("pid");
        sandbox.rename(deleted, &format!("deleted-{old}"));
        sandbox.remove(&format!("deleted-{old}"));
        sandbox.assert_fresh();
        assert_ne!(sandbox.daemon("pid"), old);
        wait_for(|| !is_running(old));
    }
}

#[test]
fn fifty_clients_at_once_start_one_daemon() {
    let sandbox = Sandbox::new(SMALL);
    let start = |_| sandbox.ctxc(&["daemon", "start", "--json"]).stdout(Stdio::piped()).spawn().unwrap();
    let clients: Vec<_> = (0..50).map(start).collect();
    let answers = clients
        .into_iter()
        .map(|client| serde_json::from_slice::<serde_json::Value>(&client.wait_with_output().unwrap().stdout).unwrap());
    let pids: BTreeSet<_> = answers.map(|status| status["pid"].as_u64().unwrap()).collect();
    assert_eq!(pids.len(), 1);
    assert_eq!(sandbox.read("state/ctxcd.log").matches("is listening").count(), 1);
}

#[test]
fn a_frozen_daemon_is_replaced() {
    let sandbox = Sandbox::new(SMALL);
    let tokens = sandbox.tokens();
    let frozen = sandbox.signal_daemon(Signal::STOP);
    assert_eq!(sandbox.tokens(), tokens);
    wait_for(|| !is_running(frozen));
}

#[test]
fn an_upgrade_replaces_the_running_daemon() {
    let sandbox = Sandbox::new(SMALL);
    let installed = sandbox.install("bin");
    let status = || succeeded(sandbox.program(&installed).args(["status", "--json"]));
    let (before, old) = (status(), sandbox.daemon("pid"));
    sandbox.install("new");
    sandbox.rename("new/ctxcd", "bin/ctxcd");
    assert_eq!(status(), before);
    assert_ne!(sandbox.daemon("pid"), old);
    assert_eq!(events(&sandbox), 1);
}

#[test]
fn a_daemon_whose_program_was_deleted_is_replaced() {
    let sandbox = Sandbox::new(SMALL);
    succeeded(sandbox.program(sandbox.install("old")).arg("status"));
    let old = sandbox.daemon("pid");
    sandbox.remove("old");
    sandbox.run(&["status"]);
    assert_ne!(sandbox.daemon("pid"), old);
}

#[test]
fn a_state_path_too_long_for_a_socket_works() {
    let mut sandbox = Sandbox::new(SMALL);
    sandbox.state = sandbox.path(&"long/".repeat(40));
    sandbox.assert_fresh();
    assert_eq!(sandbox.daemon("projects"), 1);
}

#[test]
fn the_daemon_holds_no_pipe_terminal_or_folder_of_its_client() {
    let sandbox = Sandbox::new(SMALL);
    // This returns only once every holder of the pipe has closed it.
    succeeded(sandbox.program("sh").args(["-c", &format!("'{CTXC}' status 7>&1")]));
    let pid = rustix::process::Pid::from_raw(sandbox.daemon("pid") as i32);
    assert_eq!(rustix::process::getsid(pid).ok(), pid);
}

#[cfg(target_os = "linux")]
#[test]
fn lost_events_lead_to_a_rescan() {
    let sandbox = Sandbox::new(SMALL);
    sandbox.wait_until_watched();
    let queue: usize = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap().trim().parse().unwrap();
    let pid = sandbox.signal_daemon(Signal::STOP);
    sandbox.write("project/a", "");
    for _ in 0..queue.div_ceil(3) {
        sandbox.rename("project/a", "project/b");
        sandbox.rename("project/b", "project/a");
    }
    sandbox.write("project/CLAUDE.md", filler(40));
    send(pid, Signal::CONT);
    wait_for(|| sandbox.recorded_events() == 2);
    assert!(sandbox.read("state/ctxcd.log").contains("events were lost"));
    sandbox.wait_until_watched();
    sandbox.write("project/CLAUDE.md", filler(60));
    wait_for(|| sandbox.recorded_events() == 3);
}

#[test]
fn with_too_few_watches_the_project_is_polled() {
    let sandbox = Sandbox::new(&format!("{SMALL}//- state/config.toml\nmax_watches = 1\n"));
    assert!(sandbox.run(&["doctor"]).contains("this project is polled"));
    sandbox.write("project/.claude/rules/new.md", filler(40));
    wait_for(|| sandbox.recorded_events() == 2);
    sandbox.write("project/.claude/rules/new.md", filler(60));
    sandbox.assert_fresh();
}

#[test]
fn a_project_that_is_moved_deleted_or_replaced() {
    let sandbox = Sandbox::new(SMALL);
    let known = || rows(&sandbox.json(&["status", "--all"])["projects"]).count();
    sandbox.wait_until_watched();
    sandbox.rename("project", "moved");
    assert_eq!(known(), 0);
    assert_eq!(sandbox.json(&["status", "moved"])["configured"], true);

    sandbox.remove("moved");
    sandbox.write("project/CLAUDE.md", filler(80));
    wait_for(|| sandbox.recorded_events() == 2);
    sandbox.wait_until_watched();
    sandbox.write("project/CLAUDE.md", filler(90));
    sandbox.assert_fresh();
    assert_eq!(known(), 1);
}

#[test]
fn unused_projects_are_dropped_and_the_log_is_bounded() {
    let sandbox = Sandbox::new(SMALL);
    sandbox.run(&["status"]);
    sandbox.run(&["daemon", "stop"]);
    let mut known: serde_json::Value = serde_json::from_str(&sandbox.read("state/projects.json")).unwrap();
    known["projects"][0]["last_used"] = 1.into();
    sandbox.write("state/projects.json", known.to_string());
    sandbox.write("state/days.json", serde_json::json!({"version": 1, "days": Vec::from_iter(1..=31)}).to_string());
    sandbox.write("state/ctxcd.log", "x".repeat(1 << 20));
    sandbox.run(&["daemon", "start"]);
    wait_for(|| sandbox.daemon("projects") == 0);
    assert!(sandbox.read("state/ctxcd.log").len() < 4096);
    assert_eq!(sandbox.recorded_events(), 1);
}

#[test]
fn the_histories_of_dropped_projects_are_bounded() {
    let sandbox = Sandbox::new(SMALL);
    sandbox.run(&["status"]);
    (0..120).for_each(|index| sandbox.write(&format!("state/history/{index}.json"), r#"{"version":1,"events":[]}"#));
    sandbox.run(&["daemon", "restart"]);
    wait_for(|| sandbox.path("state/history").read_dir().unwrap().count() == 100);
    assert_eq!(sandbox.recorded_events(), 1);
}

#[test]
fn an_oversized_store_is_started_afresh() {
    let sandbox = Sandbox::new(SMALL);
    sandbox.run(&["status"]);
    let cache = cache_dir(&sandbox);
    let ballast = cache.join("blobs").join("999999999");
    fs::File::create(&ballast).unwrap().set_len(200 << 20).unwrap();
    sandbox.write("project/CLAUDE.md", filler(20));
    wait_for(|| !ballast.exists());
    sandbox.assert_fresh();
}
