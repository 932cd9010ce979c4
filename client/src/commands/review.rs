//! `ctxc agents --review`: one agent at a time, four questions each.

use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use ctxc_proto::audit::{AgentAudit, AgentScore, Criterion};
use ctxc_proto::context::Scope;
use ctxc_proto::edit::Edit;

use super::ProjectLink;
use super::audits::Selection;
use crate::console;
use crate::edit::Run;
use crate::page::{Line, Page, Tone};
use crate::render::{self, counted};

const MODELS: [&str; 5] = ["haiku", "sonnet", "opus", "fable", "inherit"];
const DELETION_PHRASE: &str = "yes, remove it";

/// Ways out of an agent's questions.
enum Leave {
    Skip,
    Stale,
    Quit,
}

/// What a question comes to: an edit or none, or a way out.
type Answer<T> = Result<Result<T, Leave>>;

/// One agent under review.
struct Case {
    path: Utf8PathBuf,
    /// What the user was shown, or what the review last wrote.
    bytes: Vec<u8>,
    changes: Vec<String>,
    is_confirmed: bool,
    is_stale: bool,
    is_deleted: bool,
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
    console::say(
        "At any question, type `skip` for the next agent, `stale` to mark this one for removal, or `quit`. Enter keeps things as they are.",
    )?;
    let mut cases = Vec::new();
    for (index, path) in paths.iter().enumerate() {
        let bytes = if path.is_file() { fs::read(path).unwrap_or_default() } else { Vec::new() };
        let mut case = Case {
            path: path.clone(),
            bytes,
            changes: Vec::new(),
            is_confirmed: false,
            is_stale: false,
            is_deleted: false,
        };
        let left = review.go_through(&mut case, (index + 1, paths.len()))?.err();
        case.is_stale = matches!(left, Some(Leave::Stale));
        case.is_confirmed = left.is_none() && case.changes.is_empty();
        cases.push(case);
        if matches!(left, Some(Leave::Quit)) {
            break;
        }
    }
    for case in cases.iter_mut().filter(|case| case.is_stale) {
        review.offer_deletion(case)?;
    }
    review.conclude(&cases, conflicts_before)
}

fn ask(question: &str) -> Answer<String> {
    Ok(match console::ask(question)?.as_deref() {
        None | Some("quit" | "q") => Err(Leave::Quit),
        Some("skip") => Err(Leave::Skip),
        Some("stale") => Err(Leave::Stale),
        Some(answer) => Ok(answer.to_owned()),
    })
}

/// Asks until `understand` makes sense of the answer. `a` takes the suggestion.
fn ask_field(
    question: &str,
    choices: &str,
    suggestion: Option<String>,
    understand: impl Fn(&str) -> Answer<Option<String>>,
) -> Answer<Option<String>> {
    console::show(Page::default().text(Tone::Strong.on(question)))?;
    if let Some(suggestion) = &suggestion {
        console::show(Page::default().item(Line::from("Suggested:").and(Tone::Good.on(suggestion)), []))?;
    }
    let accept = if suggestion.is_some() { " / a = accept the suggestion" } else { "" };
    loop {
        let answer = match ask(&format!("  (y{accept} / {choices})"))? {
            Ok(answer) => answer,
            Err(leave) => return Ok(Err(leave)),
        };
        match &*answer {
            "" | "y" | "yes" => return Ok(Ok(None)),
            "a" if suggestion.is_some() => return Ok(Ok(suggestion)),
            other => match understand(other)? {
                Ok(None) => console::say("That is not one of the answers.")?,
                understood => return Ok(understood),
            },
        }
    }
}

fn ask_description(agent: &AgentScore) -> Answer<Option<String>> {
    let question = "1. Is the description specific enough to distinguish this agent from similar ones?";
    ask_field(question, "n = rewrite", agent.suggested_description.clone(), |answer| match answer {
        "n" | "no" => Ok(ask("  New description:")?.map(|text| Some(text).filter(|text| !text.is_empty()))),
        _ => Ok(Ok(None)),
    })
}

fn ask_model(agent: &AgentScore) -> Answer<Option<String>> {
    let suggestion = (agent.model.mismatch || agent.model.declared.is_none()).then(|| agent.model.inferred.clone());
    ask_field(
        "2. Is the model tier right for what this agent does?",
        "haiku / sonnet / opus / inherit",
        suggestion,
        |answer| Ok(Ok((MODELS.contains(&answer) || answer.starts_with("claude-")).then(|| answer.to_owned()))),
    )
}

fn ask_tools(agent: &AgentScore) -> Answer<Option<String>> {
    if agent.tools.is_none() {
        console::show(Page::default().text(
            Tone::Bad.on("This agent has no `tools` field, so it can do whatever the session can, writing included."),
        ))?;
    }
    let suggestion = agent.suggested_tools.as_ref().map(|tools| tools.join(", "));
    ask_field(
        "3. Are the tools correctly scoped?",
        "add TOOL, … / remove TOOL, … / set TOOL, …",
        suggestion,
        |answer| {
            let (verb, list) = answer.split_once(' ').unwrap_or_default();
            let named: Vec<_> = list
                .split(',')
                .flat_map(|part| if part.contains('(') { vec![part.trim()] } else { part.split_whitespace().collect() })
                .collect();
            let current =
                agent.tools.iter().flatten().map(String::as_str).filter(|tool| *tool != "*" && !named.contains(tool));
            let tools: Vec<_> = match verb {
                "add" => current.chain(named.iter().copied()).collect(),
                "remove" => current.collect(),
                "set" => named.clone(),
                _ => Vec::new(),
            };
            // An empty list would grant every tool.
            Ok(Ok((!tools.is_empty()).then(|| tools.join(", "))))
        },
    )
}

impl Review<'_> {
    fn agent(&self, path: &Utf8Path) -> Option<AgentScore> {
        self.audit.agents.iter().find(|agent| agent.card.path == path).cloned()
    }

    fn go_through(&mut self, case: &mut Case, position: (usize, usize)) -> Answer<()> {
        self.audit = self.selection.audit(self.project)?;
        let Some(agent) = self.agent(&case.path) else { return Ok(Err(Leave::Skip)) };
        console::show(&render::agents::card(&agent, &self.audit, position, &self.project.formatter()))?;
        let questions: [(_, fn(&AgentScore) -> _); 3] =
            [("description", ask_description), ("model", ask_model), ("tools", ask_tools)];
        for (field, question) in questions {
            match question(&agent)? {
                Ok(Some(value)) => self.change(case, format!("Set {field}: {value}"), |review, text| {
                    review.project.with_field(text, field, &value)
                })?,
                Ok(None) => {}
                Err(leave) => return Ok(Err(leave)),
            }
        }
        console::show(Page::default().text(Tone::Strong.on("4. Anything to update in the system prompt?")))?;
        for note in agent
            .card
            .notes
            .iter()
            .filter(|criterion| criterion.criterion == Criterion::SystemPrompt)
            .flat_map(|criterion| &criterion.notes)
        {
            console::show(Page::default().item(Line::from("Suggested:").and(Tone::Good.on(note)), []))?;
        }
        match ask("  (n / e = open it in your editor)")?.as_deref() {
            Ok("e" | "edit" | "y" | "yes") => {
                self.change(case, "Edited the system prompt".to_owned(), |_, text| in_editor(text))?
            }
            Ok(_) => {}
            Err(Leave::Quit) => return Ok(Err(Leave::Quit)),
            Err(Leave::Stale) => return Ok(Err(Leave::Stale)),
            Err(Leave::Skip) => {}
        }
        Ok(Ok(()))
    }

    /// Shows, applies and rescores. A change that fails is reported, and the review goes on.
    fn change(
        &mut self,
        case: &mut Case,
        summary: String,
        edit: impl FnOnce(&Self, &str) -> Result<String>,
    ) -> Result<()> {
        let proposed = str::from_utf8(&case.bytes)
            .context("the file is not UTF-8, so it was left alone")
            .and_then(|before| Ok((before, edit(self, before)?)));
        let (before, after) = match proposed {
            Ok((before, after)) if before == after => return console::say("No change."),
            Ok(texts) => texts,
            Err(error) => return console::say(format!("{error:#}")),
        };
        let edits = [Edit::write(&case.path, Some(before.to_owned()), after.clone())];
        console::show(Page::default().diff(render::fixes::diff(&edits, &self.project.formatter())))?;
        if let Err(error) = self.run.apply(&edits) {
            return console::say(format!("{error:#}. Your version is in {}", rescued(&after)?));
        }
        case.bytes = after.into_bytes();
        case.changes.push(summary);
        let score = |review: &Self| review.agent(&case.path).map_or(0, |agent| agent.card.score);
        let earlier = score(self);
        self.audit = self.selection.audit(self.project)?;
        console::show(Page::default().text(Tone::Good.on(format!("Applied. Score: {earlier} → {}", score(self)))))
    }

    fn offer_deletion(&mut self, case: &mut Case) -> Result<()> {
        let question = format!(
            "{} is marked as stale. Type \"{DELETION_PHRASE}\" to delete it:",
            self.project.formatter().path(&case.path)
        );
        if console::ask(&question)?.as_deref() != Some(DELETION_PHRASE) {
            return console::say("Kept.");
        }
        let deleted = self.run.delete(&case.path, &case.bytes);
        case.is_deleted = deleted.is_ok();
        console::say(deleted.map_or_else(|error| format!("{error:#}"), |()| "Deleted.".to_owned()))
    }

    fn conclude(&self, cases: &[Case], conflicts_before: usize) -> Result<()> {
        let (audit, formatter) = (self.selection.audit(self.project)?, self.project.formatter());
        let count = |applies: fn(&Case) -> bool| cases.iter().filter(|case| applies(case)).count();
        let stale = count(|case| case.is_stale);
        let verdicts = [
            ("Confirmed as they are", count(|case| case.is_confirmed)),
            ("Updated", count(|case| !case.changes.is_empty())),
            ("Marked as stale", stale),
        ];
        console::print("\n")?;
        let mut page = render::agents::agents(&audit, false, &verdicts, &formatter);
        page.heading(2, "What changed this session");
        for case in cases.iter().filter(|case| case.is_stale || !case.changes.is_empty()) {
            let fate = case.is_stale.then_some(if case.is_deleted {
                "Marked as stale, and deleted"
            } else {
                "Marked as stale, and kept"
            });
            page.item(
                Tone::Accent.on(formatter.path(&case.path)),
                case.changes.iter().map(String::as_str).chain(fate).map(Line::from),
            );
        }
        let edits: usize = cases.iter().map(|case| case.changes.len()).sum();
        let resolved = counted(conflicts_before.saturating_sub(audit.conflicts.len()), "dispatch conflict");
        page.text(format!(
            "{} audited · {} applied · {resolved} resolved · {stale} flagged as stale",
            counted(cases.len(), "agent"),
            counted(edits, "edit")
        ));
        if edits + count(|case| case.is_deleted) > 0 {
            page.text(Tone::Faint.on("`ctxc undo` takes all of it back."));
        }
        console::show(&page)
    }
}

fn temporary(text: &str) -> Result<tempfile::TempPath> {
    let path = tempfile::Builder::new().prefix("ctxc-agent-").suffix(".md").tempfile()?.into_temp_path();
    fs::write(&path, text)?;
    Ok(path)
}

fn rescued(text: &str) -> Result<String> {
    Ok(temporary(text)?.keep()?.display().to_string())
}

/// The editor gets a copy, so that the file itself changes only through the journal.
fn in_editor(text: &str) -> Result<String> {
    let fallback = if cfg!(windows) { "notepad" } else { "vi" };
    let editor = ["VISUAL", "EDITOR"]
        .iter()
        .find_map(|name| env::var(name).ok().filter(|editor| !editor.is_empty()))
        .unwrap_or_else(|| fallback.to_owned());
    let words =
        if Utf8Path::new(&editor).is_file() { vec![editor.clone()] } else { shlex::split(&editor).unwrap_or_default() };
    let (program, arguments) =
        words.split_first().with_context(|| format!("cannot make sense of the editor `{editor}`"))?;
    let copy = temporary(text)?;
    let status =
        Command::new(program).args(arguments).arg(&copy).status().with_context(|| format!("cannot run {program}"))?;
    ensure!(status.success(), "{program} ended with {status}, so nothing was changed");
    Ok(fs::read_to_string(&copy)?)
}
