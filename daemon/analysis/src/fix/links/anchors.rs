//! The names by which a `#fragment` leads into a file, as GitHub gives them.

use ctxc_common::pattern;
use ctxc_syntax::markdown::outline::{self, Outline, Span};
use rustc_hash::FxHashMap;

#[derive(Clone)]
pub(crate) struct Anchor {
    pub offset: usize,
    /// Its name without the number that tells it from earlier ones of that name.
    pub stem: String,
}

#[derive(Default)]
pub(crate) struct Anchors {
    /// In order.
    all: Vec<Anchor>,
    /// The offsets of those with each stem, in order.
    offsets: FxHashMap<String, Vec<usize>>,
}

impl Anchors {
    pub fn find(text: &str, outline: &Outline) -> Self {
        let of_headings =
            outline.headings(text).map(|(_, span, title)| Anchor { offset: span.start, stem: stem(title) });
        let mut all: Vec<_> = of_headings.collect();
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

    /// `fragment` is in lower case. Some viewers keep a heading's emoji in it.
    pub fn named(&self, fragment: &str) -> Option<Anchor> {
        let nth = |stem: &str, number: usize| {
            Some(Anchor { offset: *self.offsets.get(stem)?.get(number)?, stem: stem.to_owned() })
        };
        if let Some(first) = nth(fragment, 0).or_else(|| nth(&stem(fragment), 0)) {
            return Some(first);
        }
        let (stem, number) = fragment.rsplit_once('-')?;
        nth(stem, number.parse().ok()?)
    }

    pub fn within(&self, span: &Span) -> &[Anchor] {
        let position = |offset| self.all.partition_point(|anchor| anchor.offset < offset);
        &self.all[position(span.start)..position(span.end)]
    }

    /// How many with this stem lie in the span.
    pub fn count(&self, stem: &str, span: Span) -> usize {
        let Some(offsets) = self.offsets.get(stem) else { return 0 };
        let position = |end| offsets.partition_point(|offset| *offset < end);
        position(span.end).saturating_sub(position(span.start))
    }
}

pub(crate) fn stem(title: &str) -> String {
    if let Some(own) = pattern!(r"\{#([^\s{}]+)\}\s*$").captures(title) {
        return own[1].to_lowercase();
    }
    let rendered = pattern!(r"\]\([^()]*\)|</?a\b[^<>]*>").replace_all(title, "");
    pattern!(r"[^\p{L}\p{M}\p{N}_ -]").replace_all(rendered.trim(), "").to_lowercase().replace(' ', "-")
}

/// The fragment of an anchor that comes after so many with its stem.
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
        let anchors = Anchors::find(text, &Outline::parse(text, 0));
        let line = |fragment| anchors.named(fragment).map(|anchor| text[..anchor.offset].matches('\n').count() + 1);
        let fragments = ["worker-ab", "notes", "own", "notes-1", "bill", "notes-2", "-ship", "📦-ship"];
        assert_eq!(fragments.map(line), [Some(1), Some(2), Some(3), Some(5), Some(6), None, Some(7), Some(7)]);
    }
}
