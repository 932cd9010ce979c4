//! `ctxc prompt`: never late, and never an error.

use std::time::{Duration, Instant};

use ctxc_proto::request::Glance;
use ctxc_proto::summary::{Cost, Summary};
use ctxc_proto::wire::Reply;

use crate::cli::{PromptArgs, PromptHost};
use crate::link::DaemonLink;
use crate::page::printable;
use crate::render::{broken_mark, compact, cost_tone, percent, with_estimate_mark};
use crate::{console, launch};

pub fn prompt(args: &PromptArgs) {
    let deadline = Instant::now() + Duration::from_millis(args.deadline.into());
    if let Some(segment) = segment(args, deadline) {
        let _ = console::print_raw(&(segment + "\n"));
    }
}

fn segment(args: &PromptArgs, deadline: Instant) -> Option<String> {
    let located = launch::locate(args.path.as_deref()).ok()?;
    if !located.may_be_configured {
        return None;
    }
    let glance = Glance { launch: located.launch, session: None, session_id: None };
    match DaemonLink::new(false).ok()?.ask_before(&glance, deadline) {
        Some(Reply::Ok(summary)) if summary.configured => {
            Some(styled(&filled_template(args, &summary), summary.cost, args))
        }
        Some(_) => None,
        None => Some(if args.ascii { "..." } else { "…" }.to_owned()),
    }
}

/// Fills in the placeholders in one pass, so that braces in a folder's name are never read as a placeholder.
fn filled_template(args: &PromptArgs, summary: &Summary) -> String {
    let mut pieces = args.format.split('{');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        if let Some((name, rest)) = piece.split_once('}')
            && let Some(value) = placeholder_value(name, summary, args.ascii)
        {
            // An empty value takes the space before it along, so that no double space is left.
            if value.is_empty() && text.ends_with(' ') {
                text.pop();
            }
            text += &value;
            text += rest;
        } else {
            text.push('{');
            text += piece;
        }
    }
    text
}

/// Returns `None` for a name that is no placeholder.
fn placeholder_value(name: &str, summary: &Summary, ascii: bool) -> Option<String> {
    let totals = &summary.totals;
    Some(match name {
        "icon" => if ascii { "ctx" } else { "◆" }.to_owned(),
        "score" => totals.score.to_string(),
        "grade" => totals.grade.clone(),
        "tokens" => with_estimate_mark(summary, compact(totals.always_tokens)),
        "always_tokens" => totals.always_tokens.to_string(),
        "ondemand_tokens" => totals.ondemand_tokens.to_string(),
        "percent" => percent(totals.always_tokens, summary.window),
        "cost" => summary.cost.to_string(),
        "plan" => summary.plan.to_string(),
        "silent" => summary.silent_failures.to_string(),
        "broken" if summary.silent_failures == 0 => String::new(),
        "broken" => broken_mark(summary.silent_failures, ascii),
        "project" => summary.project.file_name().unwrap_or_default().to_owned(),
        _ => return None,
    })
}

fn tmux_color(cost: Cost) -> &'static str {
    match cost {
        Cost::Comfortable => "green",
        Cost::Warning => "yellow",
        Cost::Critical => "red",
    }
}

/// Escapes and colours the text for the program that will show it.
fn styled(text: &str, cost: Cost, args: &PromptArgs) -> String {
    let text = printable(text);
    let text = if args.ascii { text.replace(|c: char| !c.is_ascii(), "?") } else { text };
    // The init scripts pass the segment in a variable, which no shell expands a second time.
    let text = match args.shell {
        PromptHost::Zsh => text.replace('%', "%%"),
        PromptHost::Tmux => text.replace('#', "##"),
        _ => text,
    };
    if args.no_color || !console::wants_color() {
        return text;
    }
    let style = cost_tone(cost).style();
    match args.shell {
        PromptHost::Bash => format!("\x01{style}\x02{text}\x01{style:#}\x02"),
        PromptHost::Zsh => format!("%{{{style}%}}{text}%{{{style:#}%}}"),
        PromptHost::Tmux => format!("#[fg={}]{text}#[default]", tmux_color(cost)),
        PromptHost::Plain | PromptHost::Fish | PromptHost::Powershell => format!("{style}{text}{style:#}"),
    }
}
