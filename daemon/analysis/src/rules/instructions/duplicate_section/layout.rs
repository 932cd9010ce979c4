//! What stands around a passage, and so gives it its meaning.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use ctxc_syntax::markdown::sections::MarkdownSection;
use ctxc_syntax::text::lines::Lines;
use rustc_hash::{FxHashMap, FxHashSet};

use super::search::Occurrence;
use crate::fix::FileText;
use crate::prose::headings::qualifies_its_text;
use crate::prose::intent::AuthorIntent;
use crate::prose::surroundings::{introduces_what_follows, points_within_itself};
use crate::rules::prelude::*;

/// Keeps each file's layout, so that it is worked out once however many copies the file has.
#[derive(Default)]
pub(super) struct FileLayouts {
    /// The key is the file's position among the shared instructions. A file that can't be read has `None`.
    by_file: RefCell<FxHashMap<usize, Option<Rc<FileLayout>>>>,
}

impl FileLayouts {
    pub fn locate<'a>(&self, editor: &Editor<'a>, at: Occurrence) -> Option<PassageInFile<'a>> {
        let file = &editor.loaded.shared.files[at.file];
        let mut by_file = self.by_file.borrow_mut();
        let layout = by_file.entry(at.file).or_insert_with(|| FileLayout::read(editor, file).map(Rc::new));
        Some(PassageInFile { file, at, layout: layout.clone()? })
    }
}

/// How a file's sections nest, and what its text says about itself. Sections are named by their index.
pub(super) struct FileLayout {
    pub text: Rc<FileText>,
    /// For each section, the section that it is a part of.
    parents: Vec<Option<usize>>,
    /// For each section, the first line of its own text that introduces what follows.
    lead_ins: Vec<Option<usize>>,
    /// The section whose heading stands over the whole file.
    title: Option<usize>,
    /// Whether the file says "above" or "this file", or links to one of its headings.
    pub points_within: bool,
    /// The doubt to raise if the file says that it repeats text on purpose.
    pub repeats_on_purpose: Option<String>,
    /// What shows that the file is generated, or otherwise not to be edited.
    pub sign_of_generation: Option<String>,
    /// The file's lines in git's index, if git has the file.
    staged_lines: OnceCell<Option<FxHashSet<String>>>,
}

impl FileLayout {
    fn read(editor: &Editor, file: &Instruction) -> Option<Self> {
        let text = editor.text(&file.file.real)?;
        let sections = &file.doc.sections;
        let wording = AuthorIntent::read(text.body());
        Some(Self {
            parents: parent_sections(sections),
            lead_ins: sections.iter().map(|section| first_lead_in(&text, section)).collect(),
            title: title_section(sections),
            points_within: points_within_itself(text.body()),
            repeats_on_purpose: wording.doubt_about_removing_copy(),
            sign_of_generation: wording.generated_notice(),
            staged_lines: OnceCell::new(),
            text,
        })
    }
}

fn parent_sections(sections: &[MarkdownSection]) -> Vec<Option<usize>> {
    let mut parents = Vec::new();
    let mut open = Vec::<usize>::new();
    for (index, section) in sections.iter().enumerate() {
        // Text above the first heading has level 0, and so stays open.
        open.retain(|&above| sections[above].level < section.level);
        parents.push(open.last().copied());
        open.push(index);
    }
    parents
}

/// Returns the section with a top heading, if there is exactly one.
fn title_section(sections: &[MarkdownSection]) -> Option<usize> {
    let top_headings: Vec<_> = (0..sections.len()).filter(|&index| sections[index].level == 1).collect();
    if let [only] = top_headings[..] { Some(only) } else { None }
}

fn first_lead_in(text: &FileText, section: &MarkdownSection) -> Option<usize> {
    (first_text_line(section)..=section.lines.last).find(|&line| introduces_what_follows(text.lines(Lines::one(line))))
}

/// Returns the section's first line that isn't its heading.
fn first_text_line(section: &MarkdownSection) -> usize {
    if section.level > 0 { section.lines.first + 1 } else { section.lines.first }
}

/// A copy or its original, with the file that it stands in.
pub(super) struct PassageInFile<'a> {
    pub file: &'a Instruction,
    pub at: Occurrence,
    pub layout: Rc<FileLayout>,
}

impl PassageInFile<'_> {
    pub fn text(&self) -> &str {
        self.layout.text.lines(self.at.lines)
    }

    pub fn section(&self) -> &MarkdownSection {
        &self.sections()[self.at.section]
    }

    fn sections(&self) -> &[MarkdownSection] {
        &self.file.doc.sections
    }

    /// Returns the passage's own section and those that it is a part of, innermost first.
    fn enclosing_sections(&self) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(self.at.section), |&index| self.layout.parents[index])
    }

    /// Returns the headings over the passage in lower case, innermost first.
    pub fn headings(&self) -> Vec<String> {
        self.headings_except(None)
    }

    pub fn headings_below_title(&self) -> Vec<String> {
        self.headings_except(self.layout.title)
    }

    fn headings_except(&self, left_out: Option<usize>) -> Vec<String> {
        let mut headings = Vec::new();
        for index in self.enclosing_sections() {
            let section = &self.sections()[index];
            if section.level > 0 && left_out != Some(index) {
                headings.push(section.title.to_lowercase());
            }
        }
        headings
    }

    /// Whether an earlier line of an enclosing section introduces what follows it.
    pub fn follows_lead_in(&self) -> bool {
        self.enclosing_sections().filter_map(|index| self.layout.lead_ins[index]).any(|line| line < self.at.lines.first)
    }

    /// Whether a section around the passage's own has any text besides its heading.
    pub fn has_text_in_outer_sections(&self) -> bool {
        let mut outer = self.enclosing_sections().skip(1).map(|index| &self.sections()[index]);
        outer.any(|section| first_text_line(section) <= section.lines.last)
    }

    /// Whether git has the file, but not yet with this passage.
    pub fn is_unstaged(&self, editor: &Editor) -> bool {
        let staged = self.layout.staged_lines.get_or_init(|| {
            let text = editor.safety.repository().staged_text(&self.file.file.real)?;
            Some(text.lines().map(str::to_owned).collect())
        });
        let Some(staged) = staged else { return false };
        self.text().lines().any(|line| !staged.contains(line))
    }

    /// Whether the file has a title, and that doesn't qualify the text below it.
    pub fn has_neutral_title(&self) -> bool {
        self.layout.title.is_some_and(|index| !qualifies_its_text(&self.sections()[index].title))
    }

    /// Whether the passage's section holds nothing else but its heading, not even a comment.
    pub fn fills_its_section(&self) -> bool {
        let before = Lines { first: first_text_line(self.section()), last: self.at.lines.first - 1 };
        let after = Lines { first: self.at.lines.last + 1, last: self.section().lines.last };
        let text = &self.layout.text;
        text.lines(before).trim().is_empty() && text.lines(after).trim().is_empty()
    }

    pub fn has_subsections(&self) -> bool {
        self.sections().get(self.at.section + 1).is_some_and(|next| next.level > self.section().level)
    }
}
