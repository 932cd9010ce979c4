//! The names by which a `#fragment` leads into a file, as GitHub gives them.

use ctxc_common::pattern;
use ctxc_syntax::markdown::outline::{self, MarkdownOutline, Span};
use rustc_hash::FxHashMap;

#[derive(Clone)]
pub(crate) struct Anchor {
    pub offset: usize,
    /// The anchor's name, without the number that tells it from earlier ones of that name.
    pub stem: String,
}

#[derive(Default)]
pub(crate) struct Anchors {
    /// Every anchor, in the order of the text.
    all: Vec<Anchor>,
    /// For each stem, the offsets of its anchors in order.
    offsets: FxHashMap<String, Vec<usize>>,
}

impl Anchors {
    pub fn find(text: &str, outline: &MarkdownOutline) -> Self {
        let mut all = Vec::new();
        for (_, span, title) in outline.headings(text) {
            all.push(Anchor { offset: span.start, stem: stem(title) });
        }
        for id in pattern!(r#"\s(?:id|name)=["']?([^\s"'<>]+)"#).captures_iter(text) {
            let offset = id.get_match().start();
            if outline::covers(&outline.html, offset) {
                all.push(Anchor { offset, stem: id[1].to_lowercase() });
            }
        }
        all.sort_by_key(|anchor| anchor.offset);
        let mut offsets = FxHashMap::<_, Vec<_>>::default();
        for anchor in &all {
            offsets.entry(anchor.stem.clone()).or_default().push(anchor.offset);
        }
        Self { all, offsets }
    }

    /// Returns the anchor that a fragment in lower case leads to. Some viewers keep a heading's emoji in the fragment.
    pub fn named(&self, fragment: &str) -> Option<Anchor> {
        if let Some(first) = self.nth(fragment, 0).or_else(|| self.nth(&stem(fragment), 0)) {
            return Some(first);
        }
        let (stem, number) = fragment.rsplit_once('-')?;
        self.nth(stem, number.parse().ok()?)
    }

    fn nth(&self, stem: &str, number: usize) -> Option<Anchor> {
        Some(Anchor { offset: *self.offsets.get(stem)?.get(number)?, stem: stem.to_owned() })
    }

    pub fn within(&self, span: &Span) -> &[Anchor] {
        let first = self.all.partition_point(|anchor| anchor.offset < span.start);
        let end = self.all.partition_point(|anchor| anchor.offset < span.end);
        &self.all[first..end]
    }

    /// Counts the anchors with this stem that lie in the span.
    pub fn count(&self, stem: &str, span: Span) -> usize {
        let Some(offsets) = self.offsets.get(stem) else { return 0 };
        let first = offsets.partition_point(|offset| *offset < span.start);
        let end = offsets.partition_point(|offset| *offset < span.end);
        end.saturating_sub(first)
    }
}

/// Returns the name of a heading's anchor, before any number is added.
pub(crate) fn stem(title: &str) -> String {
    if let Some(own) = pattern!(r"\{#([^\s{}]+)\}\s*$").captures(title) {
        return own[1].to_lowercase();
    }
    let rendered = pattern!(r"\]\([^()]*\)|</?a\b[^<>]*>").replace_all(title, "");
    pattern!(r"[^\p{L}\p{M}\p{N}_ -]").replace_all(rendered.trim(), "").to_lowercase().replace(' ', "-")
}

/// Returns the fragment of an anchor that comes after so many others with its stem.
pub(crate) fn fragment(stem: &str, earlier: usize) -> String {
    if earlier == 0 { format!("#{stem}") } else { format!("#{stem}-{earlier}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headings_and_ids_are_found_by_their_fragments() {
        let text =
            "# Worker (`a/b`)\n## Notes\n<a id=\"Own\"></a>\n\n## Notes\n## [請求書](x.md) {#bill}\n## 📦 Ship\n";
        let anchors = Anchors::find(text, &MarkdownOutline::parse(text, 0));
        let line = |fragment| anchors.named(fragment).map(|anchor| text[..anchor.offset].matches('\n').count() + 1);
        let fragments = ["worker-ab", "notes", "own", "notes-1", "bill", "notes-2", "-ship", "📦-ship"];
        assert_eq!(fragments.map(line), [Some(1), Some(2), Some(3), Some(5), Some(6), None, Some(7), Some(7)]);
    }
}
