//! All that a move needs to know of a Markdown file. It is worked out once, however many of its sections may move.

use ctxc_common::pattern;
use ctxc_project::claude::ClaudeCode;
use ctxc_syntax::frontmatter;
use ctxc_syntax::markdown::outline::{Outline, Span};

use super::chapters::{self, Chapter};
use super::links::anchors::Anchors;
use super::links::citations::{self, Citation};
use super::links::references::{self, Definition};
use super::links::{self, Target};
use super::wrappers::Wrappers;

pub(crate) struct Structure {
    pub chapters: Vec<Chapter>,
    pub wrappers: Wrappers,
    pub anchors: Anchors,
    pub definitions: Vec<Definition>,
    /// In order.
    pub targets: Vec<Target>,
    citations: Vec<Citation>,
    /// Where the text speaks of its own imports, in order.
    remarks_on_imports: Vec<usize>,
}

impl Structure {
    pub fn parse(text: &str, claude: &ClaudeCode) -> Self {
        let outline = Outline::parse(text, frontmatter::body_start(text));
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
            targets: links::targets(text, &outline, claude),
        }
    }

    pub fn targets_in(&self, span: &Span) -> &[Target] {
        let position = |offset| self.targets.partition_point(|target| target.span.start < offset);
        &self.targets[position(span.start)..position(span.end)]
    }

    /// Where the text around a chapter names one of its subsections.
    pub fn citation_into(&self, chapter: &Chapter) -> Option<usize> {
        let position = |offset| self.citations.partition_point(|citation| citation.heading <= offset);
        let into = &self.citations[position(chapter.heading)..position(chapter.span.end)];
        into.iter().map(|citation| citation.offset).find(|offset| !chapter.span.contains(offset))
    }

    /// Where the text speaks of its imports: before its first section, or between the headings around this offset.
    pub fn remark_on_imports_near(&self, offset: usize) -> Option<usize> {
        let heading = |chapter: Option<&Chapter>| chapter.map_or(usize::MAX, |chapter| chapter.heading);
        let remark_in = |span: Span| {
            let first = self.remarks_on_imports.partition_point(|remark| *remark < span.start);
            self.remarks_on_imports.get(first).copied().filter(|remark| *remark < span.end)
        };
        let next = self.chapters.partition_point(|chapter| chapter.heading <= offset);
        let start = self.chapters[..next].last().map_or(0, |chapter| chapter.heading);
        let opening = 0..heading(self.chapters.iter().find(|chapter| !chapter.is_title));
        remark_in(start..heading(self.chapters.get(next))).or_else(|| remark_in(opening))
    }

    /// The chapters that this one lies in, innermost first.
    pub fn around<'a>(&'a self, chapter: &Chapter) -> impl Iterator<Item = &'a Chapter> + use<'a> {
        let parent = |chapter: &Chapter| chapter.parent.map(|position| &self.chapters[position]);
        std::iter::successors(parent(chapter), move |outer| parent(outer))
    }

    /// A chapter's heading and its own text, up to its first subsection.
    pub fn introduction(&self, chapter: &Chapter) -> Span {
        let next = self.chapters.get(self.chapters.partition_point(|other| other.heading <= chapter.heading));
        chapter.heading..next.map_or(chapter.span.end, |next| next.span.start.min(chapter.span.end))
    }

    /// Whether it lies in no other, the file's title aside.
    pub fn is_outermost(&self, chapter: &Chapter) -> bool {
        !chapter.is_title && self.around(chapter).all(|outer| outer.is_title)
    }
}
