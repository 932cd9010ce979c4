//! Text that is sent twice.

use ctxc_proto::context::Kind;
use ctxc_proto::report::Severity;
use rustc_hash::FxHashMap;

use super::common::limits::Limits;
use super::{Class, Effort, Finding, Rule, Saving, Subject, Verdict};
use crate::load::instructions::Instruction;
use crate::load::place::Place as At;
use crate::parse::lines::Lines;
use crate::parse::passages::{MIN_TOKENS, Passage, Section};

const DUPLICATES: Limits = Limits { pass: 0, warn: 2 };
/// Of the shorter passage's word runs. One changed word in thirty leaves about 90%.
const SHARED_PERCENT: usize = 78;
/// Word runs from which a passage counts even when it is only part of the other. A command or a
/// name can stand inside any sentence.
const MIN_EXCERPT: usize = 16;
/// A run of words in this many passages is a stock phrase. Skipping it keeps the search linear.
const MAX_HOLDERS: usize = 32;

pub(crate) static DUPLICATE_SECTION: Rule = Rule {
    name: "duplicate-section",
    title: crate::rules::words::duplicate_section,
    class: Class::Check(5),
    severity: Severity::Critical,
    effort: Effort::Small,
    yields_to: &[],
    what: "Sections or paragraphs of 25 tokens or more that stand, nearly word for word, in two always-on files. None passes; three fail.",
    why: "Both copies are paid for, and once one is edited they contradict each other.",
    remedy: "Keep one copy. `ctxc optimize` removes exact copies.",
    facts: &[],
    check: duplicate_section,
};

fn duplicate_section(subject: &Subject) -> Verdict {
    let files: Vec<_> = subject.always_on().collect();
    if files.len() < 2 {
        return Verdict::not_applicable(crate::rules::words::none_second_file());
    }
    let copies = find(&files);
    let findings = copies.chunk_by(|a, b| std::ptr::eq(a.copy.section, b.copy.section)).map(|in_section| {
        let (Duplicate { copy, original, .. }, last) = (&in_section[0], &in_section[in_section.len() - 1]);
        let place = crate::rules::words::place(
            subject.show(&original.file.file.path),
            original.passage.lines.first.to_string(),
            original.passage.lines.last.to_string(),
        );
        let lines = Lines { first: copy.passage.lines.first, last: last.copy.passage.lines.last };
        Finding::new(
            At { lines, ..At::start_of(&copy.file.file.path) },
            crate::rules::words::duplicate_section_found(place),
            crate::rules::words::duplicate_section_fix(),
        )
        .related(At { lines: original.passage.lines, ..At::start_of(&original.file.file.path) })
        .saves(Saving::Place(in_section.iter().map(|duplicate| duplicate.tokens).sum()))
        .severity(if (copy.file.kind == Kind::RuleFile) != (original.file.kind == Kind::RuleFile) {
            Severity::Warning
        } else {
            Severity::Critical
        })
    });
    let findings: Vec<_> = findings.collect();
    Verdict::new(
        DUPLICATES.outcome(findings.len()),
        crate::rules::words::duplicate_section_reason(findings.len()),
        findings,
    )
}

#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub file: &'a Instruction,
    pub section: &'a Section,
    pub passage: &'a Passage,
}

pub(crate) struct Duplicate<'a> {
    pub copy: Place<'a>,
    pub original: Place<'a>,
    tokens: usize,
}

/// Passages that repeat one in an earlier file, in order.
pub(crate) fn find<'a>(files: &[&'a Instruction]) -> Vec<Duplicate<'a>> {
    let mut index = Index::default();
    let mut duplicates = Vec::new();
    for file in files {
        let mut fresh = Vec::new();
        for section in &file.doc.sections {
            let mut places = section.passages.iter().map(|passage| Place { file, section, passage });
            let Some(whole) = places.next() else { continue };
            let of_whole = index.original_of(whole);
            if let Some(duplicate) =
                of_whole.as_ref().filter(|duplicate| duplicate.tokens * 100 >= whole.passage.tokens * SHARED_PERCENT)
            {
                duplicates.push(Duplicate { ..*duplicate });
                continue;
            }
            let known = duplicates.len();
            fresh.push(whole);
            for part in places {
                match index.original_of(part) {
                    Some(duplicate) => duplicates.push(duplicate),
                    None => fresh.push(part),
                }
            }
            if duplicates.len() == known {
                duplicates.extend(of_whole);
            }
        }
        fresh.into_iter().for_each(|place| index.add(place));
    }
    duplicates
}

#[derive(Default)]
struct Index<'a> {
    places: Vec<Place<'a>>,
    holders: FxHashMap<u32, Vec<usize>>,
}

impl<'a> Index<'a> {
    fn add(&mut self, place: Place<'a>) {
        for &shingle in &place.passage.shingles {
            let holders = self.holders.entry(shingle).or_default();
            if holders.len() < MAX_HOLDERS {
                holders.push(self.places.len());
            }
        }
        self.places.push(place);
    }

    fn original_of(&self, copy: Place<'a>) -> Option<Duplicate<'a>> {
        let size = copy.passage.shingles.len();
        let mut shared = FxHashMap::<usize, usize>::default();
        for &holder in copy.passage.shingles.iter().filter_map(|shingle| self.holders.get(shingle)).flatten() {
            *shared.entry(holder).or_default() += 1;
        }
        let size_of = |holder: usize| self.places[holder].passage.shingles.len();
        let close = shared.into_iter().filter(|&(holder, count)| {
            let (shorter, longer) = (size.min(size_of(holder)), size.max(size_of(holder)));
            count * 100 >= if shorter >= MIN_EXCERPT { shorter } else { shorter.midpoint(longer) } * SHARED_PERCENT
        });
        // The tightest match, so that a paragraph is paired with a paragraph and not its section.
        let (holder, count) = close.min_by_key(|&(holder, count)| (size + size_of(holder) - 2 * count, holder))?;
        let original = self.places[holder];
        let tokens = copy.passage.tokens * count / size;
        (tokens * 100 >= MIN_TOKENS * SHARED_PERCENT).then_some(Duplicate { copy, original, tokens })
    }
}
