//! What a notification says.

use camino::Utf8Path;
use ctxc_common::secrets;
use ctxc_common::text::grouped;

use crate::notify::alerts::{Culprit, News, Notice};

const LISTED_PROJECTS: usize = 5;
const LISTED_FAILURES: usize = 3;

pub fn title(notice: &Notice) -> String {
    match &notice.news[..] {
        [only] => match &only.broke[..] {
            [] => {
                let direction = if only.new_cost > only.old_cost { "up" } else { "down" };
                format!("{}: context cost is {direction} to {}", name(only), only.new_cost)
            }
            [fault] => format!("{}: {}", name(only), fault.title),
            many => format!("{}: {} things broke", name(only), many.len()),
        },
        many if many.iter().any(|news| !news.broke.is_empty()) => {
            format!("Something broke in {} projects", many.iter().filter(|news| !news.broke.is_empty()).count())
        }
        many => format!("Context cost changed in {} projects", many.len()),
    }
}

pub fn body(Notice { culprit, news }: &Notice) -> String {
    let mut lines = match &news[..] {
        [only] => of_one(only),
        many => listed(many, LISTED_PROJECTS, |one| match one.broke.first() {
            Some(fault) => format!("{}: {}", name(one), fault.title),
            None => format!("{}: {} ({})", name(one), tokens(one), one.new_cost),
        }),
    };
    let cause = match (culprit, &news[..]) {
        (Some(Culprit::Plugin(id)), _) => Some(format!("the plugin {id}")),
        (Some(Culprit::File(file)), [only]) if only.broke.iter().any(|fault| fault.location.path == *file) => None,
        (Some(Culprit::File(file)), [only]) => Some(inside(only, file).to_string()),
        (Some(Culprit::File(file)), _) => Some(file.to_string()),
        (None, _) => None,
    };
    lines.extend(cause.map(|cause| format!("Caused by {cause}")));
    lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n")
}

fn of_one(news: &News) -> Vec<String> {
    let mut lines = listed(&news.broke, LISTED_FAILURES, |fault| {
        format!("{}:{}: {}", inside(news, &fault.location.path), fault.location.line, fault.message)
    });
    lines.extend((news.old_cost != news.new_cost).then(|| tokens(news)));
    lines
}

fn listed<T>(all: &[T], limit: usize, line: impl Fn(&T) -> String) -> Vec<String> {
    let more = (all.len() > limit).then(|| format!("and {} more", all.len() - limit));
    all.iter().take(limit).map(line).chain(more).collect()
}

fn tokens(news: &News) -> String {
    format!("{} → {} always-on tokens", grouped(news.old_tokens), grouped(news.new_tokens))
}

fn inside<'p>(news: &News, file: &'p Utf8Path) -> &'p Utf8Path {
    file.strip_prefix(&news.project).unwrap_or(file)
}

fn name(news: &News) -> String {
    printable(news.project.file_name().unwrap_or(news.project.as_str()))
}

fn printable(text: &str) -> String {
    secrets::masked(text).replace(char::is_control, "\u{fffd}")
}
