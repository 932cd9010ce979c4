//! What stands around a passage, and so gives it its meaning.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use ctxc_syntax::markdown::sections::Section;
use ctxc_syntax::text::lines::Lines;
use rustc_hash::{FxHashMap, FxHashSet};

use super::search::Occurrence;
use crate::fix::FileText;
use crate::prose::intent::Wording;
use crate::rules::prelude::*;

/// By the position of the file.
pub(super) type Layouts = RefCell<FxHashMap<usize, Option<Rc<Layout>>>>;

/// What is worked out once for a file, however many copies it has.
pub(super) struct Layout {
    pub text: Rc<FileText>,
    /// For each section, the one that it is a part of.
    parents: Vec<Option<usize>>,
    /// For each section, the first line of its own text that introduces what follows.
    lead_ins: Vec<Option<usize>>,
    /// The heading that stands over the whole file.
    title: Option<usize>,
    /// Something in it says "above" or "this file", or links to a heading.
    pub points_within: bool,
    pub is_meant: Option<String>,
    pub is_generated: Option<String>,
    /// The lines that git has of it, if it has the file.
    staged: OnceCell<Option<FxHashSet<String>>>,
}

impl Layout {
    fn of(editor: &Editor, file: &Instruction) -> Option<Self> {
        let (text, sections) = (editor.text(&file.file.real)?, &file.doc.sections[..]);
        let (mut parents, mut open) = (Vec::new(), Vec::<usize>::new());
        for (index, section) in sections.iter().enumerate() {
            // Text above the first heading has level 0, and so stays open.
            open.retain(|&above| sections[above].level < section.level);
            parents.push(open.last().copied());
            open.push(index);
        }
        let lead_in = |section: &Section| {
            (first_text_line(section)..=section.lines.last).find(|&line| leads_in(text.lines(Lines::one(line))))
        };
        let top_headings: Vec<_> = (0..sections.len()).filter(|&index| sections[index].level == 1).collect();
        let title = if let [only] = top_headings[..] { Some(only) } else { None };
        let pointers = pattern!(
            r"(?i)\b(?:above|below|previous|preceding|earlier|next section|exceptions?|this (?:file|document|page)|listed)\b|\]\(#|上記|下記|上述|以上|위의|아래|このファイル|[此本该]文件|이 파일"
        );
        let wording = Wording::of(text.body());
        Some(Self {
            lead_ins: sections.iter().map(lead_in).collect(),
            staged: OnceCell::new(),
            points_within: pointers.is_match(text.body()),
            is_meant: wording.to_be_repeated(),
            is_generated: wording.to_be_left_alone(),
            text,
            parents,
            title,
        })
    }
}

/// The copy or the original, in its file.
pub(super) struct Side<'a> {
    pub file: &'a Instruction,
    pub at: Occurrence,
    pub layout: Rc<Layout>,
}

impl<'a> Side<'a> {
    pub fn of(editor: &Editor<'a>, layouts: &Layouts, at: Occurrence) -> Option<Self> {
        let file = &editor.loaded.shared.files[at.file];
        let layout =
            layouts.borrow_mut().entry(at.file).or_insert_with(|| Layout::of(editor, file).map(Rc::new)).clone()?;
        Some(Self { file, at, layout })
    }

    pub fn passage(&self) -> &str {
        self.layout.text.lines(self.at.lines)
    }

    pub fn section(&self) -> &Section {
        &self.sections()[self.at.section]
    }

    fn sections(&self) -> &[Section] {
        &self.file.doc.sections
    }

    /// Its section and those that it is a part of, innermost first.
    fn outward(&self) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(self.at.section), |&index| self.layout.parents[index])
    }

    pub fn headings(&self, with_title: bool) -> Vec<String> {
        let headed = self.outward().filter(|&index| self.sections()[index].level > 0);
        let wanted = headed.filter(|&index| with_title || self.layout.title != Some(index));
        wanted.map(|index| self.sections()[index].title.to_lowercase()).collect()
    }

    pub fn is_introduced(&self) -> bool {
        self.outward().filter_map(|index| self.layout.lead_ins[index]).any(|line| line < self.at.lines.first)
    }

    /// Whether a section that its own is a part of has any text.
    pub fn has_introduction(&self) -> bool {
        let has_text = |section: &Section| first_text_line(section) <= section.lines.last;
        self.outward().skip(1).any(|index| has_text(&self.sections()[index]))
    }

    /// Whether git has the file, but not yet with this passage.
    pub fn lacks_staged(&self, editor: &Editor) -> bool {
        let staged = self.layout.staged.get_or_init(|| {
            let text = editor.safety.repository().staged_text(&self.file.file.real)?;
            Some(text.lines().map(str::to_owned).collect())
        });
        staged.as_ref().is_some_and(|staged| !self.passage().lines().all(|line| staged.contains(line)))
    }

    pub fn has_neutral_title(&self) -> bool {
        self.layout.title.is_some_and(|index| !takes_sides(&self.sections()[index].title))
    }

    /// Whether its section holds nothing else but the heading, not even a comment.
    pub fn fills_its_section(&self) -> bool {
        let before = Lines { first: first_text_line(self.section()), last: self.at.lines.first - 1 };
        let after = Lines { first: self.at.lines.last + 1, last: self.section().lines.last };
        [before, after].into_iter().all(|lines| self.layout.text.lines(lines).trim().is_empty())
    }

    pub fn has_subsections(&self) -> bool {
        self.sections().get(self.at.section + 1).is_some_and(|next| next.level > self.section().level)
    }
}

/// The line after its heading, if it has one.
fn first_text_line(section: &Section) -> usize {
    section.lines.first + usize::from(section.level > 0)
}

fn leads_in(line: &str) -> bool {
    pattern!(
        r"(?i)[:：][*_\s]*$|\b(?:following|below|these|this section|here|only|if|when|unless|except|no longer|ignore|outdated|obsolete)\b",
        "|以下|次の|下記|場合|如下|仅|如果|다음|아래|경우",
    )
    .is_match(line)
}

pub(super) fn takes_sides(heading: &str) -> bool {
    pattern!(
        r"(?i)\b(?:never|not|no|may|must|always|allowed|avoid|dont|deny|dangerous|forbidden|banned|prohibited|anti|wrong|good|bad|old|legacy|deprecated|examples?|optional|only|when|if|before|after)\b",
        "|n't|금지|허용|禁止|許可|允许|不要",
    )
    .is_match(heading)
}
