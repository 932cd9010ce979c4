//! What a notification says.

use camino::Utf8Path;
use ctxc_common::secrets;
use ctxc_common::text::grouped;

use super::notice::{Culprit, Notice, ProjectAlert};

const LISTED_PROJECTS: usize = 5;
const LISTED_FAILURES: usize = 3;

pub fn title(notice: &Notice) -> String {
    if let [alert] = &notice.alerts[..] {
        return format!("{}: {}", project_name(alert), headline(alert));
    }
    match notice.alerts.iter().filter(|alert| !alert.broke.is_empty()).count() {
        0 => format!("Context cost changed in {} projects", notice.alerts.len()),
        broken => format!("Something broke in {broken} projects"),
    }
}

fn headline(alert: &ProjectAlert) -> String {
    match &alert.broke[..] {
        [] => {
            let direction = if alert.new_cost > alert.old_cost { "up" } else { "down" };
            format!("context cost is {direction} to {}", alert.new_cost)
        }
        [fault] => fault.title.clone(),
        faults => format!("{} things broke", faults.len()),
    }
}

pub fn body(notice: &Notice) -> String {
    let mut lines = match &notice.alerts[..] {
        [alert] => detail_lines(alert),
        alerts => list_at_most(alerts, LISTED_PROJECTS, project_line),
    };
    if let Some(cause) = cause(notice) {
        lines.push(format!("Caused by {cause}"));
    }
    let lines: Vec<_> = lines.iter().map(|line| printable(line)).collect();
    lines.join("\n")
}

/// The culprit in words, unless the body names that file already.
fn cause(notice: &Notice) -> Option<String> {
    let file = match notice.culprit.as_ref()? {
        Culprit::Plugin(id) => return Some(format!("the plugin {id}")),
        Culprit::File(file) => file,
    };
    let [alert] = &notice.alerts[..] else { return Some(file.to_string()) };
    if alert.broke.iter().any(|fault| fault.location.path == *file) {
        return None;
    }
    Some(relative_to_project(alert, file).to_string())
}

/// The body of a notification about a single project.
fn detail_lines(alert: &ProjectAlert) -> Vec<String> {
    let mut lines = list_at_most(&alert.broke, LISTED_FAILURES, |fault| {
        format!("{}:{}: {}", relative_to_project(alert, &fault.location.path), fault.location.line, fault.message)
    });
    if alert.old_cost != alert.new_cost {
        lines.push(token_change(alert));
    }
    lines
}

/// A project's line in a notification about several.
fn project_line(alert: &ProjectAlert) -> String {
    match alert.broke.first() {
        Some(fault) => format!("{}: {}", project_name(alert), fault.title),
        None => format!("{}: {} ({})", project_name(alert), token_change(alert), alert.new_cost),
    }
}

fn list_at_most<T>(items: &[T], limit: usize, line: impl Fn(&T) -> String) -> Vec<String> {
    let mut lines: Vec<_> = items.iter().take(limit).map(line).collect();
    if items.len() > limit {
        lines.push(format!("and {} more", items.len() - limit));
    }
    lines
}

fn token_change(alert: &ProjectAlert) -> String {
    format!("{} → {} always-on tokens", grouped(alert.old_tokens), grouped(alert.new_tokens))
}

fn relative_to_project<'p>(alert: &ProjectAlert, file: &'p Utf8Path) -> &'p Utf8Path {
    file.strip_prefix(&alert.project).unwrap_or(file)
}

fn project_name(alert: &ProjectAlert) -> String {
    printable(alert.project.file_name().unwrap_or(alert.project.as_str()))
}

/// The text with its secrets masked and its control characters replaced.
fn printable(text: &str) -> String {
    secrets::masked(text).replace(char::is_control, "\u{fffd}")
}
