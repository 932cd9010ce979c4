//! Relative links in Markdown.

use ctxc_common::pattern;
use serde::{Deserialize, Serialize};

use super::limits::Limit;
use super::outline::Span;
use super::prose::Prose;

/// A relative path to a file that should exist.
#[derive(Debug, Serialize, Deserialize)]
pub struct FileLink {
    pub target: String,
    /// The place where the path first stands.
    pub span: Span,
}

/// Returns the file that a link points to, unless it is a URL, an anchor or a placeholder.
pub fn relative_target(link: &str) -> Option<String> {
    let path = link.split(['#', '?']).next()?;
    let is_elsewhere = path.contains(':') || path.starts_with(['/', '~', '@']) || path.starts_with("www.");
    let is_placeholder = pattern!(
        r"[{}<>$*\[\]|…]|\.\.\.|path/to|[Xx]{3}|NNN|YYYY|(?:^|/)(?:foo|bar|file(?:name)?|name|url|link)\.[a-z]+$"
    )
    .is_match(path);
    let is_path = path.contains(['.', '/']);
    if !is_path || is_elsewhere || is_placeholder {
        return None;
    }
    Some(percent_encoding::percent_decode_str(path).decode_utf8_lossy().into_owned())
}

pub fn in_instructions(prose: &Prose) -> Vec<FileLink> {
    each_once(prose, local_links(prose).into_iter())
}

/// Returns a skill's links, and also its paths into `references/` that are no links.
pub fn in_skill(prose: &Prose) -> Vec<FileLink> {
    let text = &*prose.source.text;
    let mentioned = prose
        .matches(pattern!(r"references/[^\s`'\x22)\]|,;:（）、。]*\.[a-z0-9]{1,5}\b"))
        .filter(|span| !continues_a_path(&text[..span.start]) && !is_in_link(prose, span.start));
    let mentioned = prose.exceeded.take(Limit::Links, mentioned).into_iter().map(|span| (span.clone(), &text[span]));
    each_once(prose, local_links(prose).into_iter().chain(mentioned))
}

/// Whether what follows this text is the rest of a longer path.
fn continues_a_path(before: &str) -> bool {
    let before = before.strip_suffix("./").unwrap_or(before);
    before.ends_with(|c: char| c.is_ascii_alphanumeric() || matches!(c, '/' | '.' | '-' | '_'))
}

fn is_in_link(prose: &Prose, offset: usize) -> bool {
    prose.outline.links.iter().take(Limit::Links.count()).any(|link| link.span.contains(&offset))
}

/// Links to a web page cost nothing, and so don't count towards the limit.
fn local_links<'p>(prose: &'p Prose) -> Vec<(Span, &'p str)> {
    let local = prose.outline.links.iter().filter(|link| !link.target.contains("://") && !link.target.starts_with('#'));
    prose.exceeded.take(Limit::Links, local.map(|link| (link.span.clone(), link.target.as_str())))
}

fn each_once<'p>(prose: &Prose, written: impl Iterator<Item = (Span, &'p str)>) -> Vec<FileLink> {
    let text = &*prose.source.text;
    let trusted_until = prose.outline.first_nested_fence(text).unwrap_or(text.len());
    let mut links: Vec<_> = written
        .filter(|(span, _)| span.start < trusted_until)
        .filter_map(|(span, link)| Some(FileLink { target: relative_target(link)?, span }))
        .collect();
    links.sort_by(|a, b| (&a.target, a.span.start).cmp(&(&b.target, b.span.start)));
    links.dedup_by(|a, b| a.target == b.target);
    links
}
