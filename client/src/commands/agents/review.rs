//! `ctxc agents --review`: one agent at a time, four questions each.

use std::fs;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::text::Text;
use ctxc_proto::audit::{AgentAudit, AgentScore, ChangedTools, ToolChange};
use ctxc_proto::edit::Edit;
use ctxc_proto::request::{AgentReferrers, ChangeTools};

use super::AgentSelection;
use super::editor::{in_editor, rescue};
use super::questions::{Interruption, Questions};
use crate::apply::EditRun;
use crate::commands::ProjectLink;
use crate::console;
use crate::page::{Page, Tone};
use crate::render::{self, Formatter};
use crate::words::review as words;

const DELETION_PHRASE: &str = "yes, remove it";

/// One agent under review.
struct ReviewedAgent {
    path: Utf8PathBuf,
    /// What the user was shown, or what the review last wrote.
    bytes: Vec<u8>,
    changes: Vec<Text>,
    outcome: ReviewResult,
}

#[derive(Clone, Copy, PartialEq)]
enum ReviewResult {
    Skipped,
    Answered,
    StaleAndKept,
    StaleAndDeleted,
}

impl ReviewedAgent {
    fn text(&self) -> Result<&str> {
        str::from_utf8(&self.bytes).context("the file is not UTF-8, so it was left alone")
    }

    fn is_stale(&self) -> bool {
        matches!(self.outcome, ReviewResult::StaleAndKept | ReviewResult::StaleAndDeleted)
    }
}

fn count(files: &[ReviewedAgent], applies: fn(&ReviewedAgent) -> bool) -> usize {
    files.iter().filter(|file| applies(file)).count()
}

struct Review<'a> {
    project: &'a ProjectLink,
    selection: &'a AgentSelection<'a>,
    formatter: &'a Formatter<'a>,
    audit: AgentAudit,
    run: EditRun,
}

pub(super) fn review(project: &ProjectLink, selection: &AgentSelection, audit: AgentAudit) -> Result<()> {
    let formatter = &project.formatter_in(audit.language);
    let own = render::agents::by_urgency(&audit).into_iter().filter(|agent| agent.card.is_own());
    let paths: Vec<_> = own.map(|agent| agent.card.path.clone()).collect();
    if let others @ 1.. = audit.agents.len() - paths.len() {
        console::say(formatter.say(words::left_out(others)))?;
    }
    if paths.is_empty() {
        return Ok(());
    }
    let conflicts_before = audit.conflicts.len();
    let mut review = Review { project, selection, formatter, audit, run: project.edit_run("agents --review") };
    review.say(words::how_to_answer())?;
    let mut files = Vec::new();
    for (index, path) in paths.iter().enumerate() {
        let bytes = if path.is_file() { fs::read(path).unwrap_or_default() } else { Vec::new() };
        let mut file = ReviewedAgent { path: path.clone(), bytes, changes: Vec::new(), outcome: ReviewResult::Skipped };
        let ended = review.go_through(&mut file, words::position(index + 1, paths.len()));
        let has_quit = matches!(ended, Err(Interruption::Quit));
        file.outcome = match ended {
            Ok(()) => ReviewResult::Answered,
            Err(Interruption::Skip | Interruption::Quit) => ReviewResult::Skipped,
            Err(Interruption::Stale) => ReviewResult::StaleAndKept,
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

    fn score(&self, path: &Utf8Path) -> usize {
        self.agent(path).map_or(0, |agent| usize::from(agent.card.score))
    }

    fn say(&self, text: Text) -> Result<()> {
        console::say(self.formatter.say(text))
    }

    fn go_through(&mut self, file: &mut ReviewedAgent, heading: Text) -> Result<(), Interruption> {
        self.audit = self.selection.audit(self.project)?;
        let agent = self.agent(&file.path).ok_or(Interruption::Skip)?;
        console::show(&render::agents::card(&agent, &self.audit, heading, self.formatter))?;
        let questions = Questions { agent: &agent, formatter: self.formatter };
        self.set_field(file, "description", questions.description()?)?;
        self.set_field(file, "model", questions.model()?)?;
        self.change_tools(file, &questions)?;
        if questions.wants_to_edit_prompt()? {
            self.change(file, words::edited_prompt(), |_, text| in_editor(text))?;
        }
        Ok(())
    }

    fn set_field(&mut self, file: &mut ReviewedAgent, field: &str, value: Option<String>) -> Result<()> {
        let Some(value) = value else { return Ok(()) };
        let summary = words::set_field(field, &value);
        self.change(file, summary, |review, text| review.project.with_field(text, field, &value))
    }

    /// Asks again after an answer that can't be followed.
    fn change_tools(&mut self, file: &mut ReviewedAgent, questions: &Questions) -> Result<(), Interruption> {
        while let Some((change, tools)) = questions.tools()? {
            let changed = file.text().and_then(|text| {
                self.project.ask(|query| ChangeTools { query, text: text.to_owned(), change, tools: tools.clone() })
            });
            match changed {
                Err(error) => console::say(format!("{error:#}"))?,
                Ok(ChangedTools { unknown, .. }) if !questions.accepts(&unknown)? => {}
                Ok(ChangedTools { text, .. }) if change == ToolChange::Add && text.as_bytes() == file.bytes => {
                    self.say(words::has_them_already(tools))?;
                }
                Ok(ChangedTools { text, .. }) => {
                    return Ok(self.change(file, words::changed_tools(format!("{change} {tools}")), |_, _| Ok(text))?);
                }
            }
        }
        Ok(())
    }

    /// Shows, applies and rescores. A change that fails is reported, and the review goes on.
    fn change(
        &mut self,
        file: &mut ReviewedAgent,
        summary: Text,
        edit: impl FnOnce(&Self, &str) -> Result<String>,
    ) -> Result<()> {
        let (before, after) = match file.text().and_then(|before| Ok((before, edit(self, before)?))) {
            Ok((before, after)) if before == after => return self.say(words::no_change()),
            Ok(texts) => texts,
            Err(error) => return console::say(format!("{error:#}")),
        };
        let edits = [Edit::write(&file.path, Some(before.to_owned()), after.clone())];
        console::show(Page::default().diff(&render::fixes::diff(&edits, self.formatter)))?;
        if let Err(error) = self.run.apply(&edits) {
            return self.say(words::rescued(format!("{error:#}"), rescue(&after)?));
        }
        file.bytes = after.into_bytes();
        file.changes.push(summary);
        let old_score = self.score(&file.path);
        self.audit = self.selection.audit(self.project)?;
        let applied = words::applied(old_score, self.score(&file.path));
        console::show(Page::default().text(Tone::Good.on(self.formatter.say(applied))))
    }

    fn offer_deletion(&mut self, file: &mut ReviewedAgent) -> Result<()> {
        self.warn_of_referrers(&file.path)?;
        let question = words::type_to_delete(self.formatter.path(&file.path), DELETION_PHRASE);
        if console::ask(&self.formatter.say(question))?.as_deref() != Some(DELETION_PHRASE) {
            return self.say(words::kept());
        }
        if let Err(error) = self.run.delete(&file.path, &file.bytes) {
            return console::say(format!("{error:#}"));
        }
        file.outcome = ReviewResult::StaleAndDeleted;
        self.say(words::deleted())
    }

    fn warn_of_referrers(&self, path: &Utf8Path) -> Result<()> {
        // Nothing reaches an agent that doesn't load, and its name may belong to another agent.
        let Some(AgentScore { card, .. }) = self.agent(path) else { return Ok(()) };
        if !card.loaded {
            return Ok(());
        }
        let files = self.project.ask(|query| AgentReferrers { query, name: card.name.clone(), path: card.path })?;
        if files.is_empty() {
            return Ok(());
        }
        let warning = Tone::Warn.on(self.formatter.say(words::is_referred_to(card.name)));
        let files = files.iter().map(|file| Tone::Accent.on(self.formatter.path(file)).into());
        console::show(Page::default().item(warning, files))
    }

    fn conclude(&self, files: &[ReviewedAgent], conflicts_before: usize) -> Result<()> {
        let audit = self.selection.audit(self.project)?;
        let formatter = self.formatter;
        let stale = count(files, ReviewedAgent::is_stale);
        let verdicts = [
            (
                words::confirmed(),
                count(files, |file| file.outcome == ReviewResult::Answered && file.changes.is_empty()),
            ),
            (words::updated(), count(files, |file| !file.changes.is_empty())),
            (words::stale(), stale),
        ];
        console::print("\n")?;
        let mut page = render::agents::agents(&audit, false, &verdicts, formatter);
        page.heading(2, formatter.say(words::what_changed()));
        for file in files.iter().filter(|file| file.is_stale() || !file.changes.is_empty()) {
            let fate = match file.outcome {
                ReviewResult::StaleAndDeleted => Some(words::stale_and_deleted()),
                ReviewResult::StaleAndKept => Some(words::stale_and_kept()),
                ReviewResult::Answered | ReviewResult::Skipped => None,
            };
            let changes = file.changes.iter().cloned().chain(fate);
            page.item(Tone::Accent.on(formatter.path(&file.path)), changes.map(|change| formatter.say(change).into()));
        }
        let edits: usize = files.iter().map(|file| file.changes.len()).sum();
        let resolved = conflicts_before.saturating_sub(audit.conflicts.len());
        page.text(formatter.say(words::totals(files.len(), edits, resolved, stale)));
        if edits + count(files, |file| file.outcome == ReviewResult::StaleAndDeleted) > 0 {
            page.text(Tone::Faint.on(formatter.say(words::undo(self.project.undo_command()))));
        }
        console::show(&page)
    }
}
