//! `ctxc agents --review`: one agent at a time, four questions each.

mod editor;
mod questions;

use std::fs;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use ctxc_proto::audit::{AgentAudit, AgentScore};
use ctxc_proto::context::Scope;
use ctxc_proto::edit::Edit;

use self::editor::{in_editor, rescued};
use self::questions::Interruption;
use super::ProjectLink;
use super::audits::Selection;
use crate::console;
use crate::edit::Run;
use crate::page::{Line, Page, Tone};
use crate::render::{self, counted};

const HOW_TO_ANSWER: &str = "At any question, type `skip` for the next agent, `stale` to mark this one for removal, \
    or `quit`. Enter keeps things as they are.";
const DELETION_PHRASE: &str = "yes, remove it";

/// One agent under review.
struct AgentFile {
    path: Utf8PathBuf,
    /// What the user was shown, or what the review last wrote.
    bytes: Vec<u8>,
    changes: Vec<String>,
    outcome: Outcome,
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Skipped,
    Answered,
    StaleAndKept,
    StaleAndDeleted,
}

impl AgentFile {
    fn is_stale(&self) -> bool {
        matches!(self.outcome, Outcome::StaleAndKept | Outcome::StaleAndDeleted)
    }
}

struct Review<'a> {
    project: &'a ProjectLink,
    selection: &'a Selection<'a>,
    audit: AgentAudit,
    run: Run,
}

pub fn review(project: &ProjectLink, selection: &Selection, audit: AgentAudit) -> Result<()> {
    let editable = render::agents::by_urgency(&audit)
        .into_iter()
        .filter(|agent| !matches!(agent.card.scope, Scope::Plugin | Scope::Managed));
    let paths: Vec<_> = editable.map(|agent| agent.card.path.clone()).collect();
    let conflicts_before = audit.conflicts.len();
    let mut review = Review { project, selection, audit, run: project.edit_run("agents --review") };
    console::say(HOW_TO_ANSWER)?;
    let mut files = Vec::new();
    for (index, path) in paths.iter().enumerate() {
        let bytes = if path.is_file() { fs::read(path).unwrap_or_default() } else { Vec::new() };
        let mut file = AgentFile { path: path.clone(), bytes, changes: Vec::new(), outcome: Outcome::Skipped };
        let ended = review.go_through(&mut file, (index + 1, paths.len()));
        let has_quit = matches!(ended, Err(Interruption::Quit));
        file.outcome = match ended {
            Ok(()) => Outcome::Answered,
            Err(Interruption::Skip | Interruption::Quit) => Outcome::Skipped,
            Err(Interruption::Stale) => Outcome::StaleAndKept,
            Err(Interruption::Failed(error)) => return Err(error),
        };
        files.push(file);
        if has_quit {
            break;
        }
    }
    for file in files.iter_mut().filter(|file| file.is_stale()) {
        review.offer_deletion(file)?;
    }
    review.conclude(&files, conflicts_before)
}

impl Review<'_> {
    fn agent(&self, path: &Utf8Path) -> Option<AgentScore> {
        self.audit.agents.iter().find(|agent| agent.card.path == path).cloned()
    }

    fn go_through(&mut self, file: &mut AgentFile, position: (usize, usize)) -> Result<(), Interruption> {
        self.audit = self.selection.audit(self.project)?;
        let agent = self.agent(&file.path).ok_or(Interruption::Skip)?;
        console::show(&render::agents::card(&agent, &self.audit, position, &self.project.formatter()))?;
        self.set_field(file, "description", questions::description(&agent)?)?;
        self.set_field(file, "model", questions::model(&agent)?)?;
        self.set_field(file, "tools", questions::tools(&agent)?)?;
        if questions::wants_to_edit_prompt(&agent)? {
            self.change(file, "Edited the system prompt".to_owned(), |_, text| in_editor(text))?;
        }
        Ok(())
    }

    fn set_field(&mut self, file: &mut AgentFile, field: &str, value: Option<String>) -> Result<()> {
        let Some(value) = value else { return Ok(()) };
        let summary = format!("Set {field}: {value}");
        self.change(file, summary, |review, text| review.project.with_field(text, field, &value))
    }

    /// Shows, applies and rescores. A change that fails is reported, and the review goes on.
    fn change(
        &mut self,
        file: &mut AgentFile,
        summary: String,
        edit: impl FnOnce(&Self, &str) -> Result<String>,
    ) -> Result<()> {
        let proposed = str::from_utf8(&file.bytes)
            .context("the file is not UTF-8, so it was left alone")
            .and_then(|before| Ok((before, edit(self, before)?)));
        let (before, after) = match proposed {
            Ok((before, after)) if before == after => return console::say("No change."),
            Ok(texts) => texts,
            Err(error) => return console::say(format!("{error:#}")),
        };
        let edits = [Edit::write(&file.path, Some(before.to_owned()), after.clone())];
        console::show(Page::default().diff(render::fixes::diff(&edits, &self.project.formatter())))?;
        if let Err(error) = self.run.apply(&edits) {
            return console::say(format!("{error:#}. Your version is in {}", rescued(&after)?));
        }
        file.bytes = after.into_bytes();
        file.changes.push(summary);
        let score = |review: &Self| review.agent(&file.path).map_or(0, |agent| agent.card.score);
        let earlier = score(self);
        self.audit = self.selection.audit(self.project)?;
        console::show(Page::default().text(Tone::Good.on(format!("Applied. Score: {earlier} → {}", score(self)))))
    }

    fn offer_deletion(&mut self, file: &mut AgentFile) -> Result<()> {
        let question = format!(
            "{} is marked as stale. Type \"{DELETION_PHRASE}\" to delete it:",
            self.project.formatter().path(&file.path)
        );
        if console::ask(&question)?.as_deref() != Some(DELETION_PHRASE) {
            return console::say("Kept.");
        }
        if let Err(error) = self.run.delete(&file.path, &file.bytes) {
            return console::say(format!("{error:#}"));
        }
        file.outcome = Outcome::StaleAndDeleted;
        console::say("Deleted.")
    }

    fn conclude(&self, files: &[AgentFile], conflicts_before: usize) -> Result<()> {
        let (audit, formatter) = (self.selection.audit(self.project)?, self.project.formatter());
        let count = |applies: fn(&AgentFile) -> bool| files.iter().filter(|file| applies(file)).count();
        let stale = count(AgentFile::is_stale);
        let verdicts = [
            ("Confirmed as they are", count(|file| file.outcome == Outcome::Answered && file.changes.is_empty())),
            ("Updated", count(|file| !file.changes.is_empty())),
            ("Marked as stale", stale),
        ];
        console::print("\n")?;
        let mut page = render::agents::agents(&audit, false, &verdicts, &formatter);
        page.heading(2, "What changed this session");
        for file in files.iter().filter(|file| file.is_stale() || !file.changes.is_empty()) {
            let fate = match file.outcome {
                Outcome::StaleAndDeleted => Some("Marked as stale, and deleted"),
                Outcome::StaleAndKept => Some("Marked as stale, and kept"),
                Outcome::Answered | Outcome::Skipped => None,
            };
            page.item(
                Tone::Accent.on(formatter.path(&file.path)),
                file.changes.iter().map(String::as_str).chain(fate).map(Line::from),
            );
        }
        let edits: usize = files.iter().map(|file| file.changes.len()).sum();
        let resolved = counted(conflicts_before.saturating_sub(audit.conflicts.len()), "dispatch conflict");
        page.text(format!(
            "{} audited · {} applied · {resolved} resolved · {stale} flagged as stale",
            counted(files.len(), "agent"),
            counted(edits, "edit")
        ));
        if edits + count(|file| file.outcome == Outcome::StaleAndDeleted) > 0 {
            page.text(Tone::Faint.on("`ctxc undo` takes all of it back."));
        }
        console::show(&page)
    }
}
