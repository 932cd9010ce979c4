//! Lines of a body, quoted as evidence for a finding.

use ctxc_common::pattern;
use ctxc_proto::audit::Quote;
use ctxc_syntax::markdown::outline::Span;
use ctxc_syntax::markdown::prose::Prose;
use ctxc_syntax::text::source::excerpt;

const MAX_QUOTES: usize = 20;
const QUOTE_LENGTH: usize = 160;
/// How many lines above a list item are searched for the list's introduction.
const LEAD_IN_LINES: usize = 12;

/// Returns the line that introduces the list around `offset`, in lower case. It is empty if there is no such line.
pub(crate) fn lead_in<'p>(prose: &'p Prose, offset: usize) -> &'p str {
    let line = prose.source.line_around(offset);
    if !is_list_item(&prose.lower[line.clone()]) {
        return "";
    }
    for above in prose.lower[..line.start].lines().rev().take(LEAD_IN_LINES) {
        let above = above.trim_end();
        if !above.is_empty() && !is_list_item(above) && !above.starts_with(' ') {
            return above;
        }
    }
    ""
}

fn is_list_item(line: &str) -> bool {
    pattern!(r"^[ \t]*(?:[-*+]|[0-9]+[.)]) ").is_match(line)
}

/// Returns the lines on which the first spans end, each line once.
pub(crate) fn quotes(prose: &Prose, spans: impl Iterator<Item = Span>) -> Vec<Quote> {
    let mut quotes: Vec<_> = spans.take(MAX_QUOTES).map(|span| quote(prose, &span)).collect();
    quotes.dedup_by_key(|quote| quote.line);
    quotes
}

fn quote(prose: &Prose, span: &Span) -> Quote {
    let line = prose.source.line_around(span.end - 1);
    // On a long line, the quote starts at the part that matched.
    let start = if span.end - line.start > QUOTE_LENGTH { span.start.max(line.start) } else { line.start };
    Quote {
        line: prose.source.line_at(line.start),
        text: excerpt(prose.source.text[start..line.end].trim(), QUOTE_LENGTH),
    }
}
