//! Lines of a body, as evidence.

use ctxc_proto::audit::Quote;
use ctxc_syntax::markdown::outline::Span;
use ctxc_syntax::text::source::excerpt;

use crate::rules::prelude::*;

const MAX_QUOTES: usize = 20;
const QUOTE_LENGTH: usize = 160;
/// How many lines above a list item its meaning is looked for.
const LEAD_IN_LINES: usize = 12;

/// The line that introduces the list around `offset`, if there is such a list.
pub(crate) fn lead_in<'p>(prose: &'p Prose, offset: usize) -> &'p str {
    let line = prose.source.line_around(offset);
    let is_item = |line: &str| pattern!(r"^[ \t]*(?:[-*+]|[0-9]+[.)]) ").is_match(line);
    if !is_item(&prose.lower[line.clone()]) {
        return "";
    }
    let above = prose.lower[..line.start].lines().rev().take(LEAD_IN_LINES);
    above
        .map(str::trim_end)
        .find(|line| !line.is_empty() && !is_item(line) && !line.starts_with(' '))
        .unwrap_or_default()
}

pub(crate) fn quotes(prose: &Prose, spans: impl Iterator<Item = Span>) -> Vec<Quote> {
    let quote = |span: Span| {
        let line = prose.source.line_around(span.end - 1);
        // On a long line, show the part that matched.
        let from = if span.end - line.start > QUOTE_LENGTH { span.start.max(line.start) } else { line.start };
        Quote {
            line: prose.source.line_at(line.start),
            text: excerpt(prose.source.text[from..line.end].trim(), QUOTE_LENGTH),
        }
    };
    let mut quotes: Vec<_> = spans.take(MAX_QUOTES).map(quote).collect();
    quotes.dedup_by_key(|quote| quote.line);
    quotes
}
