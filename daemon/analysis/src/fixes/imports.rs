//! Imports that name a file which is elsewhere.

use camino::Utf8Path;
use rustc_hash::FxHashMap;

use super::intent::{self, Wording};
use super::patches::{self, Patch, Splice};
use super::workspace::FileText;
use super::{Idea, Workspace};
use crate::load::instructions::{ImportOutcome, Instruction};
use crate::load::misplaced_import::{Candidate, Candidates};
use crate::parse::imports::Import;
use crate::parse::lines::Lines;
use crate::paths::normalized;
use crate::pattern::pattern;
use crate::rules::lost_files::IMPORT_MISSING;

pub(super) fn ideas<'a>(files: &'a Workspace) -> Vec<Idea<'a>> {
    let subject = files.assessment.subject(&IMPORT_MISSING);
    let of_file = |file: &'a Instruction| {
        let title_for = |count| format!("Repair {count} imports in {}", files.show(&file.file.path));
        patches::ideas(
            files,
            (&IMPORT_MISSING, "import"),
            &file.file,
            repairs(files, file).unwrap_or_default(),
            title_for,
        )
    };
    subject.editable_instructions().filter(|file| file.is_markdown()).flat_map(of_file).collect()
}

/// One for each broken path, however often it stands in the file.
fn repairs(files: &Workspace, file: &Instruction) -> Option<Vec<Patch>> {
    let (mut patches, mut positions) = (Vec::<Patch>::new(), FxHashMap::default());
    let mut judged_lines = FxHashMap::default();
    for (import, outcome) in file.imports() {
        let ImportOutcome::Missing(candidates) = outcome else { continue };
        let Some(meant) = candidates.only() else { continue };
        let text = files.text(&file.file.real)?;
        let position = *positions.entry(&import.target).or_insert_with(|| {
            patches.push(Patch {
                key: import.target.clone(),
                title: format!(
                    "Import @{} instead of @{} in {}",
                    meant.link,
                    import.target,
                    files.show(&file.file.path)
                ),
                splices: Vec::new(),
                relies_on: Vec::new(),
                doubts: doubts(files, file, import, (meant, candidates)),
            });
            patches.len() - 1
        });
        patches[position].splices.push(splice(import, &meant.link));
        let said = judged_lines.entry(import.line).or_insert_with(|| of_wording(&text, import.line));
        patches[position].doubts.extend(said.clone());
    }
    if !patches.is_empty() {
        let said = Wording::of(files.text(&file.file.real)?.body()).to_be_as_it_is();
        patches.iter_mut().for_each(|patch| patch.doubts.extend(said.clone()));
    }
    Some(patches)
}

fn splice(import: &Import, meant: &str) -> Splice {
    let run_on = &import.target[import.meant_target().len()..];
    let gap = if run_on.is_empty() { "" } else { " " };
    // An import must start with an ASCII character.
    let dot = if meant.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '.') { "" } else { "./" };
    Splice { range: import.span.clone(), replacement: [dot, meant, gap, run_on].concat() }
}

/// The import's line and the two above it, less the paths, whose words say nothing.
fn of_wording(text: &FileText, line: usize) -> Option<String> {
    let around = text.lines(Lines { first: line.saturating_sub(2).max(1), last: line });
    intent::to_be_absent(&pattern!(r"@[!-~]+").replace_all(around, "@…"))
}

fn doubts(
    files: &Workspace,
    file: &Instruction,
    import: &Import,
    (meant, candidates): (&Candidate, &Candidates),
) -> Vec<String> {
    let site = &files.assessment.counted.loaded.site;
    let named = normalized(&file.file.real.with_file_name(&import.target));
    let is_document =
        meant.file.real.extension().is_some_and(|end| matches!(&*end.to_lowercase(), "md" | "txt" | "rst"));
    let guess = if !site.contains(&named) {
        Some("The import leaves the project, perhaps for a file that only this machine lacks.")
    } else if files.safety.is_ignored(&named) {
        Some("git ignores the path that is imported, so it may be a file that only some machines have.")
    } else if !is_document {
        Some("Only the file's name matches, and it is code or data rather than a document.")
    } else if !meant.is_same_path && !is_plain_namesake(import.meant_target(), &site.show(&meant.file.path)) {
        Some("Only the file's name matches, so it may be a different one.")
    } else if !candidates.is_complete {
        Some("The project is too large to search for other files of that name.")
    } else {
        None
    };
    guess.map(str::to_owned).into_iter().chain(files.safety.of_loading(&meant.file, &file.file.real)).collect()
}

/// The written path is the end of the found one, has a name of its own, and was not put away.
fn is_plain_namesake(written: &str, found: &str) -> bool {
    let (written, found) = (written.to_lowercase(), found.to_lowercase());
    let is_common =
        pattern!(r"^(?:readme|index|claude|agents|skill|changelog|license|notes|todo)\.").is_match(&written);
    let is_put_away = pattern!(
        r"(?:^|/)(?:_[^/]*|archived?|old|legacy|deprecated|backups?|drafts?|examples?|samples?|templates?|fixtures|tests?|testdata|third.party|skills|agents|commands)/"
    );
    Utf8Path::new(&found).ends_with(written.trim_start_matches("./")) && !is_common && !is_put_away.is_match(&found)
}
