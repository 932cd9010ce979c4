//! The edge cases of an agent, each with what to do about it.

use camino::Utf8Path;
use ctxc_proto::audit::{Flag, FlagNote, Inference};
use rustc_hash::FxHashMap;

use super::because;
use crate::load::agents::{AGENT_FILE, Agent, Standing, stem};
use crate::load::site::Site;
use crate::model::Tier;

pub(super) const SHORT_DESCRIPTION: usize = 20;
pub(super) const LONG_DESCRIPTION: usize = 800;
const STUB_LINES: usize = 10;
pub(super) const WRITE_TOOLS: [&str; 3] = ["Bash", "Edit", "Write"];
const SAFE_ALTERNATIVE: &str =
    r#"If context is insufficient, return { "status": "needs_context", "missing": [...] } and stop."#;

/// What one agent's flags need to know about the others.
pub(super) struct Fleet<'a> {
    site: &'a Site,
    by_name: FxHashMap<&'a str, Vec<&'a Agent>>,
    by_stem: FxHashMap<(Option<&'a Utf8Path>, &'a str), Vec<&'a Agent>>,
    by_setup: FxHashMap<Setup<'a>, Vec<&'a Agent>>,
}

type Setup<'a> = (&'a str, Vec<&'a str>);

fn setup(agent: &Agent) -> Option<Setup<'_>> {
    let mut tools = agent.doc.granted_tools()?;
    tools.sort_unstable();
    Some((agent.model()?, tools))
}

fn stem_key(agent: &Agent) -> (Option<&Utf8Path>, &str) {
    let path = &agent.file.path;
    (path.ancestors().nth(if path.file_name() == Some(AGENT_FILE) { 2 } else { 1 }), stem(path))
}

impl<'a> Fleet<'a> {
    pub fn new(site: &'a Site, agents: &[&'a Agent]) -> Self {
        let mut fleet =
            Self { site, by_name: FxHashMap::default(), by_stem: FxHashMap::default(), by_setup: FxHashMap::default() };
        for agent in agents.iter().copied().filter(|agent| agent.is_valid()) {
            fleet.by_name.entry(&agent.name).or_default().push(agent);
            fleet.by_stem.entry(stem_key(agent)).or_default().push(agent);
            if let Some(setup) = setup(agent) {
                fleet.by_setup.entry(setup).or_default().push(agent);
            }
        }
        fleet
    }

    pub fn flags(&self, agent: &'a Agent, model: &Inference) -> Vec<FlagNote> {
        let mut notes: Vec<_> = own_flags(agent, model)
            .into_iter()
            .chain(self.shared_flags(agent))
            .filter_map(|(flag, note)| Some(FlagNote { flag, note: note? }))
            .collect();
        notes.sort_by_key(|note| note.flag);
        notes
    }

    fn shared_flags(&self, agent: &'a Agent) -> [(Flag, Option<String>); 3] {
        let other_in =
            |group: Option<&Vec<&'a Agent>>| group?.iter().copied().find(|other| other.file.path != agent.file.path);
        let duplicate = other_in(self.by_name.get(&*agent.name)).map(|other| {
            let outcome = match &agent.standing {
                _ if other.scope == agent.scope => "which one wins depends on directory order",
                Standing::ShadowedBy(_) => "that one wins",
                _ => "this one wins",
            };
            format!("Rename it: {} has the same name, and {outcome}", self.site.show(&other.file.path))
        });
        let stem = other_in(self.by_stem.get(&stem_key(agent))).map(|other| {
            let outcome = if other.name == agent.name {
                "directory order decides which one loads"
            } else {
                "both load, each under its `name`"
            };
            format!("Rename the file: {} has the same stem; {outcome}", self.site.show(&other.file.path))
        });
        let twin = other_in(setup(agent).and_then(|setup| self.by_setup.get(&setup)))
            .filter(|other| other.description() != agent.description())
            .map(|other| format!("Same model and tools as {}: check that both are needed", other.name));
        [(Flag::DuplicateName, duplicate), (Flag::StemConflict, stem), (Flag::Twin, twin)]
    }
}

pub(super) fn lacks_tools(agent: &Agent) -> bool {
    agent.doc.markdown.frontmatter.names("tools").is_none_or(|tools| tools.is_empty())
}

pub(super) fn waiting_note(agent: &Agent) -> Option<String> {
    let first = agent.doc.prompt.waits_for_human.first()?;
    Some(format!(
        "Line {} waits for a person, who can't answer a subagent. Write instead: {SAFE_ALTERNATIVE}",
        first.line
    ))
}

pub(super) fn model_note(model: &Inference) -> String {
    match &model.declared {
        Some(declared) => format!("Change `model` from {declared} to {} ({})", model.inferred, because(model)),
        None => format!("Add `model: {}` ({})", model.inferred, because(model)),
    }
}

fn own_flags(agent: &Agent, model: &Inference) -> Vec<(Flag, Option<String>)> {
    let (doc, frontmatter) = (&*agent.doc, &agent.doc.markdown.frontmatter);
    if !frontmatter.is_readable() {
        return vec![(
            Flag::Unreadable,
            Some("Mend the frontmatter: Claude Code can't read it, and skips the agent".to_owned()),
        )];
    }
    let when = |condition: bool, note: &str| condition.then(|| note.to_owned());
    let listing = |names: Vec<&str>, note: &str| (!names.is_empty()).then(|| format!("{note}: {}", names.join(", ")));
    let length = agent.description().trim().chars().count();
    let too_weak = model.declared.as_deref().and_then(Tier::of) == Some(Tier::Haiku);
    let listed = frontmatter.names("tools").filter(|_| !lacks_tools(agent) && !doc.has_wildcard());
    let redundant = doc
        .disallowed_tools()
        .into_iter()
        .filter(|tool| listed.as_ref().is_some_and(|listed| !listed.iter().any(|name| tool.starts_with(name))));
    let unknown = frontmatter
        .keys
        .iter()
        .map(|key| &*key.name)
        .filter(|key| !crate::claude_code::LATEST.agent_fields.contains(key));
    vec![
        (
            Flag::NoTools,
            when(lacks_tools(agent), "Add `tools`: without it the agent inherits every tool of the session"),
        ),
        (
            Flag::WildcardTools,
            when(
                doc.has_wildcard() && !doc.prompt.justifies_all_tools,
                "Replace `*` with the tools that it needs, or say in the prompt why it needs all",
            ),
        ),
        (
            Flag::BypassPermissions,
            when(
                frontmatter.scalar("permissionMode") == Some("bypassPermissions"),
                "Remove `bypassPermissions`: it acts without approval, even in .git and .claude",
            ),
        ),
        (Flag::NoModel, model.declared.is_none().then(|| model_note(model))),
        (Flag::ModelTooWeak, (model.mismatch && too_weak).then(|| model_note(model))),
        (Flag::ModelTooCostly, (model.mismatch && !too_weak).then(|| model_note(model))),
        (
            Flag::ShortDescription,
            when(length < SHORT_DESCRIPTION, "Write a description of 20 characters or more that says when to use it"),
        ),
        (
            Flag::LongDescription,
            when(length > LONG_DESCRIPTION, "Shorten the description to 800 characters, with the main trigger first"),
        ),
        (
            Flag::StubPrompt,
            when(doc.prompt_lines < STUB_LINES, "The prompt has under 10 lines: check that it is finished"),
        ),
        (
            Flag::NeedlessWorktree,
            when(
                frontmatter.scalar("isolation") == Some("worktree") && doc.among_its_tools(&WRITE_TOOLS).is_empty(),
                "Remove `isolation: worktree` unless it is intended: the agent can't write",
            ),
        ),
        (Flag::WaitsForHuman, waiting_note(agent)),
        (Flag::RedundantDisallowed, listing(redundant.collect(), "Disallowed, but not in `tools` anyway")),
        (
            Flag::CatchAll,
            when(doc.is_catch_all, "The description claims every task: narrow it, unless this is the fallback agent"),
        ),
        (Flag::UnknownField, listing(unknown.collect(), "Claude Code ignores these fields")),
    ]
}
