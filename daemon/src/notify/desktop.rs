//! Delivers notifications, on a thread of its own because both the desktop and a command can block.

use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::notice::{Culprit, Notice};
use super::text::{body, title};
use crate::store::config::NotificationSettings;

const MAX_QUEUED: usize = 16;
const COMMAND_DEADLINE: Duration = Duration::from_secs(10);

pub struct Notifier {
    queue: mpsc::SyncSender<Delivery>,
}

struct Delivery {
    notice: Notice,
    /// A program and its arguments. If this is empty, the notice goes to the desktop.
    command: Vec<String>,
}

impl Notifier {
    pub fn start() -> Self {
        let (queue, deliveries) = mpsc::sync_channel(MAX_QUEUED);
        thread::spawn(move || deliver_all(deliveries));
        Self { queue }
    }

    pub fn send(&self, notice: Notice, settings: NotificationSettings) {
        // Only the title is logged, since the body can quote a hook's arguments.
        tracing::info!("{}", title(&notice));
        if settings.enabled && self.queue.try_send(Delivery { notice, command: settings.command }).is_err() {
            tracing::warn!("the notification was dropped, because earlier ones are stuck");
        }
    }
}

fn deliver_all(deliveries: mpsc::Receiver<Delivery>) {
    // Without a sender, the first notification opens a dialog to choose one.
    #[cfg(target_os = "macos")]
    let _ = notify_rust::set_application("com.apple.Terminal");
    for Delivery { notice, command } in deliveries {
        let delivered = match command.split_first() {
            Some((program, arguments)) => run_command(program, arguments, &notice),
            None => show(&notice),
        };
        if let Err(error) = delivered {
            tracing::warn!("the notification was not delivered: {error:#}");
        }
    }
}

fn show(notice: &Notice) -> Result<()> {
    let is_markup = cfg!(all(unix, not(target_os = "macos")));
    let body = if is_markup { html_escape::encode_text(&body(notice)).into_owned() } else { body(notice) };
    notify_rust::Notification::new().appname("ctxc").summary(&title(notice)).body(&body).show()?;
    Ok(())
}

/// The name of what would show a notification, or the reason why nothing can.
pub fn server_name() -> Result<String> {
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
    let mut command = Command::new(program);
    command
        .args(arguments)
        .envs(command_variables(notice))
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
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

fn command_variables(notice: &Notice) -> Vec<(&'static str, String)> {
    let first = &notice.alerts[0];
    let projects: Vec<_> = notice.alerts.iter().map(|alert| alert.project.as_str()).collect();
    let broken_rules: Vec<_> = first.broke.iter().map(|fault| fault.rule.as_str()).collect();
    let (file, plugin) = match &notice.culprit {
        Some(Culprit::File(file)) => (file.as_str(), ""),
        Some(Culprit::Plugin(id)) => ("", id.as_str()),
        None => ("", ""),
    };
    vec![
        ("CTXC_TITLE", title(notice)),
        ("CTXC_BODY", body(notice)),
        ("CTXC_PROJECT", first.project.to_string()),
        ("CTXC_PROJECTS", projects.join("\n")),
        ("CTXC_FILE", file.to_owned()),
        ("CTXC_PLUGIN", plugin.to_owned()),
        ("CTXC_BROKE", broken_rules.join("\n")),
        ("CTXC_OLD_TOKENS", first.old_tokens.to_string()),
        ("CTXC_NEW_TOKENS", first.new_tokens.to_string()),
        ("CTXC_OLD_COST", first.old_cost.to_string()),
        ("CTXC_NEW_COST", first.new_cost.to_string()),
    ]
}
