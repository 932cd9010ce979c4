//! Moving whole files, with their links and those that lead to them.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_proto::edit::Edit;
use rustc_hash::FxHashMap;

use super::excerpt::{markdown_paths, relinked, repointed};
use super::intent::Wording;
use super::patches::MAX_SEPARATE;
use super::{Change, Idea, Workspace, keeping_bom};
use crate::load::skills::{Misplacement, SKILL_FILE, Skill, Standing};
use crate::paths::normalized;
use crate::rules::lost_files::SKILL_NOT_LOADED;

pub(super) struct Move<'a> {
    pub from: &'a Utf8Path,
    pub to: Utf8PathBuf,
}

pub(super) struct Mover<'a> {
    files: &'a Workspace<'a>,
    /// For each path, the project's loaded files that name it.
    named_by: OnceCell<FxHashMap<Utf8PathBuf, BTreeSet<&'a Utf8Path>>>,
}

impl<'a> Mover<'a> {
    pub fn new(files: &'a Workspace) -> Rc<Self> {
        Rc::new(Self { files, named_by: OnceCell::new() })
    }

    /// `change` gets and gives each moved text without its byte order mark.
    pub fn carry_out(&self, moves: &[Move], change: impl Fn(&str) -> Option<String>) -> Option<Change> {
        let files = self.files;
        let new_places: FxHashMap<_, _> = moves.iter().map(|Move { from, to }| (*from, &**to)).collect();
        let mended = |path: &Utf8Path, text: &str| {
            let bases = [path.parent()?, files.assessment.loaded.root()];
            Some(bases.iter().fold(text.to_owned(), |text, base| repointed(&text, base, &new_places)))
        };
        // New files first, so that the text is never in no file.
        let (mut edits, mut removals) = (Vec::new(), Vec::new());
        for &Move { from, ref to } in moves {
            let before = &files.text(from).filter(|_| files.is_free(to))?.whole;
            let after = keeping_bom(before, |text| {
                Some(relinked(&mended(from, &change(text)?)?, from.parent()?, to.parent()?))
            })?;
            edits.push(Edit { source: Some(from.to_owned()), ..Edit::write(to, None, after) });
            removals.push(Edit { path: from.to_owned(), before: Some(before.clone()), after: None, source: None });
        }
        edits.append(&mut removals);
        let others: BTreeSet<_> = moves.iter().flat_map(|one| self.naming(one.from)).collect();
        for other in others.into_iter().filter(|other| !new_places.contains_key(other)) {
            let before = &files.text(other)?.whole;
            edits.push(Edit::write(other, Some(before.clone()), mended(other, before)?));
        }
        Some(Change::of(edits))
    }

    fn naming(&self, path: &Utf8Path) -> impl Iterator<Item = &'a Utf8Path> {
        self.named_by.get_or_init(|| self.find_names()).get(path).into_iter().flatten().copied()
    }

    fn find_names(&self) -> FxHashMap<Utf8PathBuf, BTreeSet<&'a Utf8Path>> {
        let assessment = self.files.assessment;
        let site = &assessment.loaded.site;
        let own: BTreeSet<_> =
            assessment.entries.iter().map(|entry| entry.real).filter(|real| site.owns(real)).collect();
        let mut named_by = FxHashMap::<_, BTreeSet<_>>::default();
        for file in own {
            let Some(text) = self.files.text(file) else { continue };
            for path in markdown_paths(&text.whole) {
                for base in file.parent().into_iter().chain([&*site.root.real]) {
                    named_by.entry(normalized(&base.join(path))).or_default().insert(file);
                }
            }
        }
        named_by
    }
}

pub(super) fn misplaced_skills<'a>(files: &'a Workspace) -> Vec<Idea<'a>> {
    let subject = files.assessment.subject(&SKILL_NOT_LOADED);
    let mover = Mover::new(files);
    let idea = |key: &str, title, moves: Vec<Move<'a>>| {
        let mover = mover.clone();
        let write_out = move || {
            let intent = |one: &Move| Wording::of(files.text(one.from)?.body()).to_be_off(&files.show(one.from));
            Some(mover.carry_out(&moves, |text| Some(text.to_owned()))?.doubts(moves.iter().filter_map(intent)))
        };
        Idea::new(&SKILL_NOT_LOADED, "move-skill", key, title, write_out)
    };
    let moves = subject.own_skills().filter_map(to_its_place).filter(|one| files.is_free(&one.to));
    let (mut named, mut separate): (Vec<_>, Vec<_>) = moves.partition(|one| mover.naming(one.from).next().is_some());
    // Each would otherwise hold its own two copies of the file that names them all.
    if named.len() <= MAX_SEPARATE {
        separate.append(&mut named);
    }
    let mut ideas = Vec::new();
    for one in separate {
        let title = format!("Move {} to {}", files.show(one.from), files.show(&one.to));
        ideas.push(idea(one.from.as_str(), title, vec![one]));
    }
    if !named.is_empty() {
        ideas.push(idea("all", format!("Move {} skills to where they load", named.len()), named));
    }
    ideas
}

fn to_its_place(skill: &Skill) -> Option<Move<'_>> {
    let from = &skill.file.real;
    let to = match skill.standing {
        // A link would lead elsewhere from its new place.
        _ if *from != skill.file.path => return None,
        Standing::Misplaced(Misplacement::Flat) if skill.name != "SKILL" => from.with_extension("").join(SKILL_FILE),
        Standing::Misplaced(Misplacement::WrongCase) => from.with_file_name(SKILL_FILE),
        _ => return None,
    };
    Some(Move { from, to })
}
