//! `ctxc move`: one text that the user has picked, moved and measured as an offer would be.

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_project::claude::models::Preferences;
use ctxc_project::error::Error;
use ctxc_project::fs::git::Repository;
use ctxc_project::load::instructions::Instruction;
use ctxc_proto::context::{Kind, Scope};
use ctxc_proto::edit::{self, Proposal};
use ctxc_proto::request::Launch;
use ctxc_proto::usage::Figures;
use ctxc_syntax::paths::{normalized, relative_link};

use super::sections::find_chapter;
use super::stage::{Source, Stage};
use super::trial::Trial;
use crate::fix::moves::{self, Destination, Passage, Patterns};
use crate::fix::safety::Safety;
use crate::fix::{Editor, FixKind, Phase};
use crate::project::Loader;
use crate::rules::budget::always_on_tokens;

static MOVE: FixKind = FixKind { name: "move", phase: Phase::ById, joined_title: None };

impl Loader<'_> {
    /// Nothing is written. A text from a folder above the launch is measured for a launch in that folder.
    pub fn propose_move(
        self,
        launch: &Launch,
        repository: &Repository,
        preferences: &Preferences,
        wanted: &edit::Move,
    ) -> Result<Proposal, Error> {
        let usage = &Figures::default();
        let stage = Stage::first(Source { loader: self, launch, preferences, usage })?;
        let site = &stage.project.loaded.site;
        let safety = Safety::new(self.fs, self.parser(), repository, site);
        let anchor =
            stage.with_editor(&safety, |_, editor| sent_file(editor, &wanted.file).map(|file| file.anchor.clone()))?;
        if anchor != site.dir.path {
            return self.propose_move(&Launch { dir: anchor, ..launch.clone() }, repository, preferences, wanted);
        }
        let trial = stage.with_editor(&safety, |_, editor| trial(editor, wanted))?;
        let (after, mut effects) = stage.after([&trial], &safety)?;
        let effect = effects.each.remove(0);
        let is_sent =
            |path: &Utf8Path| after.project.loaded.instructions.always_on().any(|file| file.file.real == path);
        let mut holders = trial.fix.edits.iter().filter(|edit| edit.source().is_some()).map(|edit| edit.path());
        if let Some(holder) = holders.find(|path| is_sent(path)) {
            return Err(Error(format!("nothing was moved: {} would be sent at launch too", site.show(holder))));
        }
        Ok(Proposal {
            after: after.measure.summary.clone(),
            fixes: vec![trial.into_reply(effect, true)],
            ..Proposal::empty(stage.measure.summary.clone())
        })
    }
}

fn sent_file<'a>(editor: &Editor<'a>, path: &Utf8Path) -> Result<&'a Instruction, Error> {
    let name = editor.show(path);
    let Some(file) = editor.instruction(path).filter(|file| file.is_always_on()) else {
        let launch = &editor.loaded.site.dir.real;
        return Err(Error(format!(
            "{name} is not sent when Claude Code starts in {launch}; `ctxc context --sections` lists what is"
        )));
    };
    ensure_is_of_project(editor, file)?;
    Ok(file)
}

pub(super) fn ensure_is_of_project(editor: &Editor, file: &Instruction) -> Result<(), Error> {
    let site = &editor.loaded.site;
    if matches!(file.scope, Scope::Project | Scope::Local) && site.owns(&file.file.real) && site.contains(&file.anchor)
    {
        return Ok(());
    }
    Err(Error(format!("{} is not this project's alone", editor.show(&file.file.path))))
}

fn trial(editor: &Editor, wanted: &edit::Move) -> Result<Trial, Error> {
    let whole = Passage::whole(editor, sent_file(editor, &wanted.file)?)?;
    let mut key = editor.show(&whole.file.file.path);
    let passage = match &wanted.heading {
        Some(heading) => whole.section(&find_chapter(editor, &whole, heading)?),
        None if whole.file.kind == Kind::ClaudeMd => {
            return Err(Error(format!("{key} is where the launch starts, so name one of its sections: {key}#HEADING")));
        }
        None => whole,
    };
    key.extend(wanted.heading.iter().flat_map(|heading| ["#", heading]));
    let fix = destination(editor, &wanted.destination).and_then(|to| moves::write(editor, &passage, &to));
    let fix = fix.map_err(|Error(why)| Error(format!("cannot move {}: {why}", passage.name(editor))))?;
    if let Some(outside) = fix.edits.iter().find(|edit| !editor.loaded.site.owns(edit.path())) {
        return Err(Error(format!("{} imports it too, and is outside the project", editor.show(outside.path()))));
    }
    let fix = editor.safety.with_doubts(fix);
    Ok(Trial {
        id: format!("{}:{key}", MOVE.name),
        rule: &always_on_tokens::RULE,
        kind: &MOVE,
        fix,
        relies_on: Vec::new(),
    })
}

pub(super) fn destination(editor: &Editor, wanted: &edit::Destination) -> Result<Destination, Error> {
    let collected = |all: Result<Vec<String>, Error>| Ok(all?.iter().map(String::as_str).collect::<Patterns>());
    Ok(match wanted {
        edit::Destination::Folders(folders) => {
            Destination::Folders(collected(folders.iter().map(|path| folder(editor, path)).collect())?)
        }
        edit::Destination::Paths { base, patterns } => {
            let patterns = collected(patterns.iter().map(|written| pattern(editor, base, written)).collect())?;
            let wanted = patterns.iter().filter(|pattern| !pattern.starts_with('!'));
            if patterns.unmatched(editor).len() == wanted.count() {
                return Err(Error(format!(
                    "{} matches no file of the project, so the text would never load",
                    patterns.shown()
                )));
            }
            Destination::Paths(patterns)
        }
        edit::Destination::Document(path) if editor.list(path).is_some() => {
            return Err(Error(format!("{} is a folder, and --document takes a file", editor.show(path))));
        }
        edit::Destination::Document(path) => Destination::Document(path.clone()),
    })
}

/// From the launch directory, with a slash at its end.
fn folder(editor: &Editor, path: &Utf8Path) -> Result<String, Error> {
    if editor.list(path).is_none() {
        return Err(Error(format!("{} is not a folder", editor.show(path))));
    }
    Ok(below_launch(editor, path)? + "/")
}

/// As it must read from the launch directory.
fn pattern(editor: &Editor, base: &Utf8Path, written: &str) -> Result<String, Error> {
    let is_at_launch = base == editor.loaded.site.dir.real;
    if let Some(negated) = written.strip_prefix('!') {
        return Ok(format!("!{}", pattern(editor, base, negated)?));
    }
    let path: Utf8PathBuf = normalized(&base.join(written));
    let named = path.as_str().strip_suffix("**").map_or(&*path, Utf8Path::new);
    if editor.list(named).is_some() {
        let folder = folder(editor, named)?;
        if Patterns::from_iter([&*folder]).has_folder_that_is_no_pattern() {
            return Err(Error(format!("as a pattern, `{folder}` would not match that folder; use --folder")));
        }
        return Ok(folder);
    }
    // Without a slash, a pattern matches at any depth.
    match written.contains('/') {
        true => below_launch(editor, &path),
        false if is_at_launch => Ok(written.to_owned()),
        false => below_launch(editor, &base.join("**").join(written)),
    }
}

fn below_launch(editor: &Editor, path: &Utf8Path) -> Result<String, Error> {
    let launch = &editor.loaded.site.dir.real;
    match path.strip_prefix(launch) {
        Ok(below) if !below.as_str().is_empty() => Ok(relative_link("".into(), below)),
        _ => Err(Error(format!("{path} is not below {launch}, where the text loads today"))),
    }
}
