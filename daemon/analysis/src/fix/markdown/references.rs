//! Links of the form `[text][label]`, which work only in the file that defines the label.

use ctxc_common::pattern;
use ctxc_syntax::markdown::outline::{MarkdownOutline, Span};
use rustc_hash::FxHashMap;

/// A line such as `[label]: target`.
pub(crate) struct LabelDefinition {
    /// The span of the line, without its line end.
    pub span: Span,
    pub target: Span,
    /// For each use in order, the `[label]` that `(target)` would replace. It is empty after a bare `[text]`.
    pub uses: Vec<Span>,
}

/// Returns the definitions in the order of the text.
pub(super) fn definitions(text: &str, outline: &MarkdownOutline) -> Vec<LabelDefinition> {
    let mut all = Vec::new();
    let mut positions = FxHashMap::default();
    for line in pattern!(r"(?m)^ {0,3}\[([^\]^][^\]]*)\]: +<?([^\s<>]+)[^\r\n]*").captures_iter(text) {
        if let Some(target) = line.get(2)
            && !outline.in_code(target.start())
        {
            positions.entry(line[1].to_lowercase()).or_insert(all.len());
            all.push(LabelDefinition { span: line.get_match().range(), target: target.range(), uses: Vec::new() });
        }
    }
    for link in &outline.links {
        let Some((label, replaced)) = label_at(text, &link.span) else { continue };
        if let Some(&position) = positions.get(&label.to_lowercase()) {
            all[position].uses.push(replaced);
        }
    }
    all
}

/// Returns the label of a link, and the span that an inline target would replace.
fn label_at<'t>(text: &'t str, link: &Span) -> Option<(&'t str, Span)> {
    let inside = text[link.clone()].trim_start_matches('!').strip_prefix('[')?.strip_suffix(']')?;
    match inside.rsplit_once("][") {
        Some((shown, label)) => {
            let replaced = link.end - label.len() - "[]".len()..link.end;
            Some((if label.is_empty() { shown } else { label }, replaced))
        }
        // The parser leaves the empty label of `[text][]` out of the link.
        None if text[link.end..].starts_with("[]") => Some((inside, link.end..link.end + "[]".len())),
        None => Some((inside, link.end..link.end)),
    }
}
