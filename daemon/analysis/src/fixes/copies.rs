//! Text that stands word for word in two files.
//!
//! Headings and lead-ins give a passage its meaning, and a passage gives meaning to what follows.
//! So a copy is safe to remove only if it is all of its section, and both stand under the same
//! headings with nothing that introduces them.

use std::cell::OnceCell;
use std::rc::Rc;

use camino::Utf8Path;
use ctxc_proto::context::Kind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::intent::Wording;
use super::patches::{self, Patch, Splice};
use super::workspace::FileText;
use super::{Idea, Workspace};
use crate::load::instructions::Instruction;
use crate::parse::lines::Lines;
use crate::parse::passages::Section;
use crate::pattern::pattern;
use crate::rules::duplicates::{self, DUPLICATE_SECTION, Duplicate, Place};
use crate::rules::fields;

pub(super) fn ideas<'a>(files: &'a Workspace) -> Vec<Idea<'a>> {
    let subject = files.assessment.subject(&DUPLICATE_SECTION);
    // A rule that is about to be scoped can't be relied on to keep the only copy.
    let always_on: Vec<_> =
        subject.always_on().filter(|file| file.is_markdown() && fields::ignored_scope(file).is_none()).collect();
    let duplicates = duplicates::find(&always_on);
    let mut layouts = FxHashMap::<&Utf8Path, Option<Layout>>::default();
    for file in duplicates.iter().flat_map(|duplicate| [duplicate.copy.file, duplicate.original.file]) {
        layouts.entry(&file.file.real).or_insert_with(|| Layout::of(files, file));
    }
    let of_file = |in_file: &[Duplicate<'a>]| {
        let file = &in_file[0].copy.file.file;
        let layout = |place: Place| layouts[&*place.file.file.real].as_ref();
        let removals = in_file.iter().filter_map(|&Duplicate { copy, original, .. }| {
            removal(files, (copy, layout(copy)?), (original, layout(original)?))
        });
        let title_for = |count| format!("Remove {count} copies from {}", files.show(&file.path));
        patches::ideas(files, (&DUPLICATE_SECTION, "remove-copy"), file, removals.collect(), title_for)
    };
    duplicates.chunk_by(|a, b| std::ptr::eq(a.copy.file, b.copy.file)).flat_map(of_file).collect()
}

/// What is worked out once for a file, however many copies it has.
struct Layout<'a> {
    text: Rc<FileText>,
    sections: &'a [Section],
    /// For each section, the one that it is a part of.
    parents: Vec<Option<usize>>,
    /// For each section, the first line of its own text that introduces what follows.
    lead_ins: Vec<Option<usize>>,
    /// The heading that stands over the whole file.
    title: Option<usize>,
    /// Something in it says "above" or "this file", or links to a heading.
    points_within: bool,
    is_meant: Option<String>,
    is_generated: Option<String>,
    /// The lines that git has of it, if it has the file.
    staged: OnceCell<Option<FxHashSet<String>>>,
}

impl<'a> Layout<'a> {
    fn of(files: &Workspace, file: &'a Instruction) -> Option<Self> {
        let (text, sections) = (files.text(&file.file.real)?, &file.doc.sections[..]);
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
        let mut top_headings = sections.iter().enumerate().filter(|(_, section)| section.level == 1);
        let title = top_headings.next().filter(|_| top_headings.next().is_none()).map(|(index, _)| index);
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
            sections,
            parents,
            title,
        })
    }

    fn index_of(&self, place: Place) -> usize {
        self.sections.partition_point(|section| section.lines.first < place.section.lines.first)
    }

    /// The place's section and those that it is a part of, innermost first.
    fn outward(&self, place: Place) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(self.index_of(place)), |&index| self.parents[index])
    }

    fn headings(&self, place: Place, with_title: bool) -> Vec<String> {
        let headed = self.outward(place).filter(|&index| self.sections[index].level > 0);
        let wanted = headed.filter(|&index| with_title || self.title != Some(index));
        wanted.map(|index| self.sections[index].title.to_lowercase()).collect()
    }

    fn is_introduced(&self, place: Place) -> bool {
        self.outward(place).filter_map(|index| self.lead_ins[index]).any(|line| line < place.passage.lines.first)
    }

    /// Whether a section that the place's own is a part of has any text.
    fn has_introduction(&self, place: Place) -> bool {
        let has_text = |section: &Section| first_text_line(section) <= section.lines.last;
        self.outward(place).skip(1).any(|index| has_text(&self.sections[index]))
    }

    /// Whether git has the file, but not yet with this passage.
    fn lacks_staged(&self, files: &Workspace, place: Place) -> bool {
        let staged = self.staged.get_or_init(|| {
            let text = files.safety.repository().staged_text(&place.file.file.real)?;
            Some(text.lines().map(str::to_owned).collect())
        });
        staged
            .as_ref()
            .is_some_and(|staged| !self.text.lines(place.passage.lines).lines().all(|line| staged.contains(line)))
    }

    fn has_neutral_title(&self) -> bool {
        self.title.is_some_and(|index| !takes_sides(&self.sections[index].title))
    }

    /// The text of the section before and after the passage, less its heading.
    fn around(&self, Place { section, passage, .. }: Place) -> [&str; 2] {
        let before = Lines { first: first_text_line(section), last: passage.lines.first - 1 };
        [before, Lines { first: passage.lines.last + 1, last: section.lines.last }].map(|lines| self.text.lines(lines))
    }

    fn has_subsections(&self, place: Place) -> bool {
        self.sections.get(self.index_of(place) + 1).is_some_and(|next| next.level > place.section.level)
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

fn takes_sides(heading: &str) -> bool {
    pattern!(
        r"(?i)\b(?:never|not|no|may|must|always|allowed|avoid|dont|deny|dangerous|forbidden|banned|prohibited|anti|wrong|good|bad|old|legacy|deprecated|examples?|optional|only|when|if|before|after)\b",
        "|n't|금지|허용|禁止|許可|允许|不要",
    )
    .is_match(heading)
}

type Side<'a> = (Place<'a>, &'a Layout<'a>);

fn removal(files: &Workspace, (copy, of_copy): Side, (original, of_original): Side) -> Option<Patch> {
    let (from, kept) = (&copy.file.file, &original.file.file);
    let passage = of_copy.text.lines(copy.passage.lines);
    let kept_passage = of_original.text.lines(original.passage.lines);
    let is_exact = passage.lines().map(str::trim_end).eq(kept_passage.lines().map(str::trim_end));
    // The same relative path means another file in another folder.
    let has_paths = passage.contains("](") || pattern!(r"(?:^|\s)@").is_match(passage);
    if !is_exact || (has_paths && from.real.parent() != kept.real.parent()) {
        return None;
    }
    let takes_heading = of_copy.around(copy).iter().all(|text| text.trim().is_empty())
        && !of_copy.has_subsections(copy)
        && copy.section.title == original.section.title;
    let span = of_copy.text.span(if takes_heading { copy.section.lines } else { copy.passage.lines });
    let after = of_copy.text.body()[span.end..].split_inclusive('\n');
    let blank: usize = after.take_while(|line| line.trim().is_empty()).map(str::len).sum();
    let doubts = [
        of_meaning((copy, of_copy), (original, of_original)).map(str::to_owned),
        of_reach(original.file).map(str::to_owned),
        files.safety.of_survivor(&kept.real, &from.real),
        of_original.lacks_staged(files, original).then(|| "The copy that stays has not been added to git.".to_owned()),
        files
            .naming(&from.real)
            .find(|other| *other != from.real)
            .map(|other| format!("{} names the file with the copy, and may mean what is in it.", files.show(other))),
        files.safety.of_way_to(kept),
        of_copy.is_meant.clone().or_else(|| of_original.is_meant.clone()),
        of_original.is_generated.as_ref().map(|said| format!("The copy that stays may not last: {said}.")),
    ];
    Some(Patch {
        key: format!("{:x}", copy.passage.shingles.iter().fold(0, |all, shingle| all ^ shingle)),
        title: format!(
            "Remove the copy of {}:{} from {}",
            files.show(&kept.path),
            original.passage.lines.first,
            files.show(&from.path)
        ),
        splices: vec![Splice { range: span.start..span.end + blank, replacement: String::new() }],
        relies_on: vec![kept.real.clone()],
        doubts: doubts.into_iter().flatten().collect(),
    })
}

fn of_meaning((copy, of_copy): Side, (original, of_original): Side) -> Option<&'static str> {
    let is_whole_body =
        |place: Place| place.section.passages.first().is_some_and(|body| body.lines == place.passage.lines);
    // A list, a table or code is about whatever stands before it.
    let stands_alone = |place: Place, layout: &Layout| {
        let is_paragraph = layout.text.lines(place.passage.lines).starts_with(char::is_alphabetic);
        is_whole_body(place) || (is_paragraph && place.passage.lines.last == place.section.lines.last)
    };
    // The title of a `CLAUDE.md` is the project's name. A copy's title can only narrow it.
    let is_claude_md = original.file.kind == Kind::ClaudeMd;
    let has_same_headings = [true, !(is_claude_md && of_original.has_neutral_title())].into_iter().any(|with_title| {
        let headings = of_original.headings(original, with_title);
        [true, !of_copy.has_neutral_title()]
            .into_iter()
            .any(|with_title| of_copy.headings(copy, with_title) == headings)
    });
    let is_step =
        pattern!(r"(?i)^\W*(?:[0-9]|(?:first|then|next|finally)\b)|\b(?:step|phase|stage)\b|手順|ステップ|步骤|단계")
            .is_match(&copy.section.title);
    let is_sided_name =
        |place: Place| takes_sides(&place.file.file.path.file_stem().unwrap_or_default().replace('_', " "));
    if is_step || !is_whole_body(copy) || of_copy.has_subsections(copy) || of_copy.points_within {
        Some("The text around the copy may depend on it.")
    } else if !stands_alone(original, of_original)
        || of_original.is_introduced(original)
        || of_copy.has_introduction(copy)
    {
        Some("The text around the two may give them different meanings.")
    } else if !has_same_headings || is_sided_name(copy) || is_sided_name(original) {
        Some("The two stand under headings or file names that may give them different meanings.")
    } else {
        None
    }
}

fn of_reach(kept: &Instruction) -> Option<&'static str> {
    if !kept.imported_by.is_empty() {
        Some("The copy that stays is imported, which needs approval when Claude Code starts in a subfolder.")
    } else if kept.file.path.ends_with("AGENTS.md") {
        Some("The copy that stays is in AGENTS.md, which doesn't load for anyone with a CLAUDE.local.md.")
    } else {
        None
    }
}
