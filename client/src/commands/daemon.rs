//! `ctxc daemon` and `ctxc doctor`.

use anyhow::{Result, bail};
use ctxc_proto::health::{DaemonStatus, Diagnosis};
use ctxc_proto::report::Outcome;
use ctxc_proto::request;
use serde_json::json;

use super::{ProjectLink, setup, text_or_json};
use crate::cli::{DaemonAction, QueryArgs};
use crate::link::{Confined, DaemonLink, Failure, spawn, unwrap_reply};
use crate::page::{Page, PageTable, Tone, row};
use crate::render::counted;
use crate::sandbox;

fn start(link: &DaemonLink) -> Result<DaemonStatus> {
    unwrap_reply(link.open(&request::DaemonStatus {})?.0)
}

fn describe(status: &DaemonStatus) -> String {
    let (Some(pid), Some(release)) = (status.pid, &status.release) else {
        return "not running".to_owned();
    };
    format!(
        "running: release {release}, process {pid}, {}, {} parsed",
        counted(status.projects, "project"),
        counted(status.files_parsed, "file")
    )
}

pub fn control(action: DaemonAction, json: bool) -> Result<()> {
    let link = DaemonLink::new(false)?;
    if matches!(action, DaemonAction::Stop | DaemonAction::Restart | DaemonAction::Run) {
        link.stop()?;
    }
    let status = match action {
        DaemonAction::Run => return run_in_foreground(&link),
        DaemonAction::Start | DaemonAction::Restart => start(&link)?,
        DaemonAction::Stop => DaemonStatus::default(),
        DaemonAction::Status => match link.status() {
            Ok(status) => status,
            Err(Failure::Forbidden) => bail!(Confined),
            Err(_) => bail!("the daemon does not answer; `ctxc daemon restart` replaces it"),
        },
    };
    let mut page = Page::default();
    page.text(format!("The daemon is {}.", describe(&status)));
    text_or_json(json, &status, || page)
}

fn run_in_foreground(link: &DaemonLink) -> Result<()> {
    let mut command = spawn::server(&link.places);
    // A service manager's signals then reach the daemon itself.
    #[cfg(unix)]
    bail!("cannot run ctxcd: {}", std::os::unix::process::CommandExt::exec(&mut command));
    #[cfg(windows)]
    match spawn::run(&mut command)?.wait()? {
        status if status.success() => Ok(()),
        status => bail!("ctxcd ended with {status}"),
    }
}

pub fn doctor(args: &QueryArgs) -> Result<()> {
    let mut project = ProjectLink::new(args)?;
    let mut found = if args.answer.no_daemon {
        vec![Diagnosis::new("daemon", Outcome::Na, "not asked, because of --no-daemon")]
    } else {
        examine_daemon(&mut project.link)?
    };
    match project.ask(|query| request::Doctor { query }) {
        Ok(more) => found.extend(more),
        Err(error) => found.push(
            Diagnosis::new("ctxcd", Outcome::Fail, format!("{error:#}"))
                .remedy("Install ctxc again, so that ctxcd lies beside it."),
        ),
    }
    // The sandbox keeps this process from the desktop, but not the daemon, which sends the notifications.
    if sandbox::is_active() {
        found.retain(|diagnosis| diagnosis.topic != "notifications");
    }
    found.extend(setup::examine(&project.query.launch));
    text_or_json(args.json, &json!({ "checks": found }), || {
        let formatter = project.formatter();
        let mut table = PageTable::new("lll");
        for diagnosis in &found {
            row!(table, formatter.outcome(diagnosis.outcome), Tone::Strong.on(&diagnosis.topic), &diagnosis.detail);
            if let Some(remedy) = &diagnosis.remedy {
                row!(table, "", "", Tone::Faint.on(format!("→ {remedy}")));
            }
        }
        let mut page = Page::default();
        page.table(table);
        page
    })
}

/// If the daemon can't start, `link` goes on without one.
fn examine_daemon(link: &mut DaemonLink) -> Result<Vec<Diagnosis>> {
    let socket = link.places.socket().display().to_string();
    match start(link) {
        Ok(status) => Ok(vec![
            Diagnosis::new("daemon", Outcome::Pass, describe(&status)),
            Diagnosis::new("socket", Outcome::Pass, format!("{socket}, private to this user")),
            Diagnosis::new("log", Outcome::Pass, link.places.log_file().display().to_string()),
        ]),
        Err(error) if error.is::<Confined>() => Ok(vec![
            Diagnosis::new("daemon", Outcome::Na, "out of reach from this sandbox, so each query is worked out anew")
                .remedy(format!("{}.", sandbox::REMEDY)),
        ]),
        Err(error) => {
            *link = DaemonLink::new(true)?;
            Ok(vec![
                Diagnosis::new("daemon", Outcome::Fail, format!("{error:#}"))
                    .remedy("Make the state folder writable, or point CTXC_HOME at one that is."),
                Diagnosis::new("socket", Outcome::Fail, format!("nothing listens at {socket}"))
                    .remedy("Run `ctxc daemon run` to see the daemon start."),
            ])
        }
    }
}
