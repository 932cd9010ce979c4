//! Delivers notifications, on a thread of its own because both ways can block.

use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use crate::notify::alerts::{Culprit, Notice};
use crate::notify::text::{body, title};
use crate::store::config::Notifications;

const QUEUE: usize = 16;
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
        // Not its body, which can quote a hook's arguments.
        tracing::info!("{}", title(&notice));
        if settings.enabled && self.0.try_send((notice, settings)).is_err() {
            tracing::warn!("the notification was dropped, because earlier ones are stuck");
        }
    }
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
    let first = &notice.news[0];
    let projects: Vec<_> = notice.news.iter().map(|news| news.project.as_str()).collect();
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
        ("CTXC_BROKE", first.broke.iter().map(|fault| fault.rule.as_str()).collect::<Vec<_>>().join("\n")),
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
