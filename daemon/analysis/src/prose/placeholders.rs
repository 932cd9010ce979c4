//! Text that its author left for later, such as `TODO:` or "coming soon".

use ctxc_common::pattern;
use ctxc_proto::audit::Quote;
use ctxc_syntax::markdown::outline::Span;
use ctxc_syntax::markdown::prose::Prose;

use super::quotes::{lead_in, quotes};

/// Returns the lines of the body that hold a placeholder.
pub(crate) fn find(prose: &Prose) -> Vec<Quote> {
    let marks = pattern!(
        r"(?m)^[-*#> \t0-9.]*(?:<!-- ?|\[)?(?:todo|fixme|tbd)(?:\([a-z-]+\))?(?::|\]|[ \t\r]*$)",
        r"|\[(?:todo|tbd):|\blorem ipsum dolor\b",
        r"|^[-*> \t(\[]*(?:coming soon|to be (?:written|filled in|completed)|placeholder(?: text)?|fill (?:this|me) in)[.)\]*\r ]*$",
        r"|^[\[<](?:your|insert|add|write) [a-z ]*(?:instructions|prompt|content|description) here[\]>]",
    );
    quotes(prose, prose.matches(marks).filter(|mark| !is_only_mentioned(prose, mark)))
}

/// Whether the mark is a title, is in code, or is in a list of marks to search for.
fn is_only_mentioned(prose: &Prose, mark: &Span) -> bool {
    let written = &prose.source.text[mark.clone()];
    let is_title = written.contains("Todo") || (written.starts_with('#') && !written.ends_with(':'));
    if is_title || prose.outline.in_code(mark.end - 1) {
        return true;
    }
    pattern!(r"\b(?:markers?|comments?|tags?|look for|search|scan|grep)\b").is_match(lead_in(prose, mark.start))
}
