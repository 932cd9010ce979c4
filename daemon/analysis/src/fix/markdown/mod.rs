//! All that a move needs to know of a Markdown file. It comes from the text alone, and is worked out once, however
//! many of the file's sections may move.

pub mod anchors;
pub mod chapters;
mod citations;
pub mod pointing;
pub mod references;
pub mod targets;
pub mod titles;
mod wrappers;

use ctxc_common::pattern;
use ctxc_project::claude::ClaudeCode;
use ctxc_syntax::frontmatter;
use ctxc_syntax::markdown::outline::{MarkdownOutline, Span};

use self::anchors::Anchors;
use self::chapters::Chapter;
use self::citations::Citation;
use self::references::LabelDefinition;
use self::targets::Target;
use self::wrappers::Wrappers;

pub(crate) struct Structure {
    pub chapters: Vec<Chapter>,
    pub wrappers: Wrappers,
    pub anchors: Anchors,
    pub definitions: Vec<LabelDefinition>,
    /// The paths of the text's links and imports, in order.
    pub targets: Vec<Target>,
    citations: Vec<Citation>,
    /// The offsets at which the text speaks of its own imports, in order.
    remarks_on_imports: Vec<usize>,
}

impl Structure {
    pub fn parse(text: &str, claude: &ClaudeCode) -> Self {
        let outline = MarkdownOutline::parse(text, frontmatter::body_start(text));
        let chapters = chapters::find(text, &outline);
        let remark = pattern!(
            r"(?i-u:\bauto-?(?:load|import)|\b(?:always|automatically) (?:loaded|imported|included)|\b(?:loaded|imported|included) (?:automatically|below|above|here))",
            r"|`@`|@-? ?[Ii]mports?\b|자동으?로? ?로드|自動[的で]?に?(?:読み込|ロード)|自动加载",
        );
        Self {
            remarks_on_imports: remark.find_iter(text).map(|found| found.start()).collect(),
            citations: citations::find(text, &chapters),
            chapters,
            wrappers: Wrappers::find(text, &outline),
            anchors: Anchors::find(text, &outline),
            definitions: references::definitions(text, &outline),
            targets: targets::find(text, &outline, claude),
        }
    }

    pub fn targets_in(&self, span: &Span) -> &[Target] {
        let first = self.targets.partition_point(|target| target.span.start < span.start);
        let end = self.targets.partition_point(|target| target.span.start < span.end);
        &self.targets[first..end]
    }

    /// Returns the offset at which text outside a chapter names one of its subsections.
    pub fn citation_into(&self, chapter: &Chapter) -> Option<usize> {
        let first = self.citations.partition_point(|citation| citation.heading <= chapter.heading);
        let end = self.citations.partition_point(|citation| citation.heading <= chapter.span.end);
        self.citations[first..end].iter().map(|citation| citation.offset).find(|offset| !chapter.span.contains(offset))
    }

    /// Returns where the text speaks of its imports: between the headings around this offset, or else before its
    /// first section.
    pub fn remark_on_imports_near(&self, offset: usize) -> Option<usize> {
        let next = self.chapters.partition_point(|chapter| chapter.heading <= offset);
        let start = self.chapters[..next].last().map_or(0, |chapter| chapter.heading);
        let end = self.chapters.get(next).map_or(usize::MAX, |chapter| chapter.heading);
        if let Some(remark) = self.remark_on_imports_in(start..end) {
            return Some(remark);
        }
        let first_section = self.chapters.iter().find(|chapter| !chapter.is_title);
        self.remark_on_imports_in(0..first_section.map_or(usize::MAX, |chapter| chapter.heading))
    }

    fn remark_on_imports_in(&self, span: Span) -> Option<usize> {
        let first = self.remarks_on_imports.partition_point(|remark| *remark < span.start);
        let remark = *self.remarks_on_imports.get(first)?;
        if remark < span.end { Some(remark) } else { None }
    }

    /// Returns the chapters that this one lies in, innermost first.
    pub fn around<'a>(&'a self, chapter: &Chapter) -> impl Iterator<Item = &'a Chapter> + use<'a> {
        std::iter::successors(self.parent(chapter), |outer| self.parent(outer))
    }

    fn parent(&self, chapter: &Chapter) -> Option<&Chapter> {
        Some(&self.chapters[chapter.parent?])
    }

    /// Returns the span of a chapter's heading and its own text, up to its first subsection.
    pub fn introduction(&self, chapter: &Chapter) -> Span {
        let next = self.chapters.get(self.chapters.partition_point(|other| other.heading <= chapter.heading));
        chapter.heading..next.map_or(chapter.span.end, |next| next.span.start.min(chapter.span.end))
    }

    /// Whether the chapter lies in no other, the file's title aside.
    pub fn is_outermost(&self, chapter: &Chapter) -> bool {
        !chapter.is_title && self.around(chapter).all(|outer| outer.is_title)
    }
}
