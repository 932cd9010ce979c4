//! Delivers notifications, on a thread of its own because both ways can block.

use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use ctxc_common::text::grouped;

use crate::alerts::{Crossing, Culprit, Notice};
use crate::config::Notifications;

const QUEUE: usize = 16;
const LISTED_PROJECTS: usize = 5;
const COMMAND_DEADLINE: Duration = Duration::from_secs(10);

pub struct Notifier(mpsc::SyncSender<(Notice, Notifications)>);

impl Notifier {
    pub fn start() -> Self {
        let (sender, queue) = mpsc::sync_channel::<(Notice, Notifications)>(QUEUE);
        thread::spawn(move || {
            // Without a sender, the first notification opens a dialog to choose one.
            #[cfg(target_os = "macos")]
            let _ = notify_rust::set_application("com.apple.Terminal");
            for (notice, settings) in queue {
                let delivered = match settings.command.split_first() {
                    Some((program, arguments)) => run_command(program, arguments, &notice),
                    None => show(&notice),
                };
                if let Err(error) = delivered {
                    tracing::warn!("the notification was not delivered: {error:#}");
                }
            }
        });
        Self(sender)
    }

    pub fn send(&self, notice: Notice, settings: Notifications) {
        tracing::info!("{}: {:?}", title(&notice), body(&notice));
        if settings.enabled && self.0.try_send((notice, settings)).is_err() {
            tracing::warn!("the notification was dropped, because earlier ones are stuck");
        }
    }
}

fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

fn name(crossing: &Crossing) -> String {
    printable(crossing.project.file_name().unwrap_or(crossing.project.as_str()))
}

fn title(notice: &Notice) -> String {
    match &notice.crossings[..] {
        [only] => {
            let direction = if only.new_cost > only.old_cost { "up" } else { "down" };
            format!("{}: context cost is {direction} to {}", name(only), only.new_cost)
        }
        many => format!("Context cost changed in {} projects", many.len()),
    }
}

fn body(Notice { culprit, crossings }: &Notice) -> String {
    let tokens = |crossing: &Crossing| {
        format!("{} → {} always-on tokens", grouped(crossing.old_tokens), grouped(crossing.new_tokens))
    };
    let mut lines: Vec<_> = match &crossings[..] {
        [only] => vec![tokens(only)],
        many => many
            .iter()
            .take(LISTED_PROJECTS)
            .map(|one| format!("{}: {} ({})", name(one), tokens(one), one.new_cost))
            .collect(),
    };
    if crossings.len() > LISTED_PROJECTS {
        lines.push(format!("and {} more", crossings.len() - LISTED_PROJECTS));
    }
    if let Some(culprit) = culprit {
        let shown = match (culprit, &crossings[..]) {
            (Culprit::Plugin(id), _) => format!("the plugin {id}"),
            (Culprit::File(file), [only]) => file.strip_prefix(&only.project).unwrap_or(file).to_string(),
            (Culprit::File(file), _) => file.to_string(),
        };
        lines.push(format!("Caused by {}", printable(&shown)));
    }
    lines.join("\n")
}

fn show(notice: &Notice) -> Result<()> {
    let is_markup = cfg!(all(unix, not(target_os = "macos")));
    let body = if is_markup { html_escape::encode_text(&body(notice)).into_owned() } else { body(notice) };
    notify_rust::Notification::new().appname("ctxc").summary(&title(notice)).body(&body).show()?;
    Ok(())
}

/// What would show a notification, or why nothing can.
pub fn server() -> Result<String> {
    #[cfg(all(unix, not(target_os = "macos")))]
    {
        let (sender, reply) = mpsc::channel();
        thread::spawn(move || sender.send(notify_rust::get_server_information()));
        Ok(reply.recv_timeout(Duration::from_secs(2)).context("the session bus does not answer")??.name)
    }
    #[cfg(not(all(unix, not(target_os = "macos"))))]
    Ok("the system".to_owned())
}

/// The data goes by environment, so no name in it is ever read by a shell.
fn run_command(program: &str, arguments: &[String], notice: &Notice) -> Result<()> {
    let first = &notice.crossings[0];
    let projects: Vec<_> = notice.crossings.iter().map(|crossing| crossing.project.as_str()).collect();
    let (file, plugin) = match &notice.culprit {
        Some(Culprit::File(file)) => (file.as_str(), ""),
        Some(Culprit::Plugin(id)) => ("", id.as_str()),
        None => ("", ""),
    };
    let variables = [
        ("CTXC_TITLE", title(notice)),
        ("CTXC_BODY", body(notice)),
        ("CTXC_PROJECT", first.project.to_string()),
        ("CTXC_PROJECTS", projects.join("\n")),
        ("CTXC_FILE", file.to_owned()),
        ("CTXC_PLUGIN", plugin.to_owned()),
        ("CTXC_OLD_TOKENS", first.old_tokens.to_string()),
        ("CTXC_NEW_TOKENS", first.new_tokens.to_string()),
        ("CTXC_OLD_COST", first.old_cost.to_string()),
        ("CTXC_NEW_COST", first.new_cost.to_string()),
    ];
    let mut command = Command::new(program);
    command.args(arguments).envs(variables).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn().with_context(|| format!("cannot run {program}"))?;
    let started = Instant::now();
    while child.try_wait()?.is_none() && started.elapsed() < COMMAND_DEADLINE {
        thread::sleep(Duration::from_millis(20));
    }
    let _ = child.kill();
    let status = child.wait()?;
    if !status.success() {
        bail!("{program} ended with {status}");
    }
    Ok(())
}
