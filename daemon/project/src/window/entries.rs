//! Everything loaded, as one flat list for one model.

use camino::Utf8PathBuf;
use ctxc_common::text::Text;
use ctxc_proto::context::Load;
use ctxc_proto::entry::{Kind, Scope};
use ctxc_syntax::tokens::Tokens;

use super::listing::Listing;
use super::reason;
use crate::fs::Found;
use crate::load::{Loaded, ManagedInstructions};
use crate::model::agent::{self, Agent};
use crate::model::instruction::{Instruction, Instructions};
use crate::model::left_out::{LeftOut, Problem};
use crate::model::line::SentLine;
use crate::model::memory::Memory;
use crate::model::owner::PluginName;
use crate::model::place::Place;
use crate::model::skill::{DeclaredSkill, Skill, SkillStatus};
use crate::model::style::Style;
use crate::model::switch::Switch;

/// One text that Claude Code sends, may send or never sends, with the reason.
#[derive(Clone)]
pub struct WindowEntry<'a> {
    pub kind: Kind,
    pub scope: Scope,
    pub load: Load,
    /// `None` for what has no name but its path.
    pub name: Option<&'a str>,
    pub plugin: Option<&'a PluginName>,
    /// `None` for what takes tokens but is no file.
    pub file: Option<&'a Found>,
    pub tokens: Tokens,
    pub reason: Text,
    /// The setting that has a say in how the entry loads.
    pub setting: Option<&'a Place>,
    pub imported_by: &'a [Utf8PathBuf],
    /// `None` for the body of a skill or agent, which isn't kept in memory.
    pub text: Option<&'a str>,
}

impl<'a> WindowEntry<'a> {
    fn never(kind: Kind, scope: Scope, file: &'a Found, reason: Text) -> Self {
        Self {
            kind,
            scope,
            load: Load::Never,
            name: None,
            plugin: None,
            file: Some(file),
            tokens: Tokens::default(),
            reason,
            setting: None,
            imported_by: &[],
            text: Some(""),
        }
    }

    /// Returns an entry for another text of the same thing, which is always on.
    pub fn with_line(&self, line: &'a SentLine, reason: Text) -> Self {
        Self { load: Load::Always, tokens: line.tokens, text: Some(&line.text), reason, ..self.clone() }
    }

    /// Gives the entry this `load` if there is a switch, unless it never loads anyway.
    fn switched(self, switch: Option<&'a Switch>, load: Load) -> Self {
        match switch {
            Some(Switch { cause, place }) if self.load != Load::Never => {
                Self { load, reason: cause.describe(), setting: place.as_ref(), ..self }
            }
            _ => self,
        }
    }

    pub fn problem(problem: &'a Problem) -> Self {
        Self::never(problem.kind, problem.scope, &problem.file, problem.fault.describe())
    }

    pub fn left_out(left_out: &'a LeftOut) -> Self {
        Self {
            name: Some(&left_out.name),
            plugin: left_out.plugin.as_deref(),
            setting: left_out.omission.setting(),
            ..Self::never(left_out.kind, left_out.scope, &left_out.file, left_out.describe())
        }
    }

    pub fn skipped_instructions(instructions: &'a Instructions) -> impl Iterator<Item = Self> {
        instructions.skipped.iter().map(|skipped| Self {
            setting: skipped.setting.as_ref(),
            ..Self::never(skipped.kind, skipped.scope, &skipped.file, skipped.why.describe())
        })
    }

    pub fn agent_memory(agent: &'a Agent) -> Option<Self> {
        let memory = agent.memory.as_ref()?;
        let never = Self::never(Kind::Memory, memory.scope, &memory.file, reason::agent_memory(&agent.name));
        Some(Self { load: Load::OnDemand, tokens: memory.text.tokens, text: Some(&memory.text.text), ..never })
    }

    fn managed(managed: &'a ManagedInstructions) -> Self {
        let never = Self::never(Kind::ClaudeMd, Scope::Managed, &managed.file, reason::launch());
        Self {
            name: Some("claudeMd"),
            setting: Some(&managed.place),
            ..never.with_line(&managed.text, reason::launch())
        }
    }

    fn memory(memory: &'a Memory, max_lines: usize) -> Self {
        let reason = match memory.first_lost_line {
            Some(line) => reason::memory_cut(line),
            None => reason::memory(max_lines),
        };
        let never = Self::never(Kind::Memory, Scope::User, &memory.file, reason);
        Self { load: Load::Always, tokens: memory.tokens, text: Some(&memory.text), ..never }
    }

    fn style(style: &'a Style) -> Self {
        let reason = if style.chosen_at.is_some() { reason::style() } else { reason::forced_style() };
        Self {
            load: Load::Always,
            name: Some(&style.name),
            plugin: style.plugin.as_deref(),
            setting: style.chosen_at.as_ref(),
            tokens: style.doc.tokens,
            text: Some(&style.doc.text),
            ..Self::never(Kind::OutputStyle, style.scope, &style.file, reason)
        }
    }

    /// A declared skill's script or manifest is never sent, so this entry is only the base for that of its line.
    fn declared(declared: &'a DeclaredSkill) -> Self {
        let reason = if declared.status == SkillStatus::Off { reason::off() } else { reason::manual() };
        Self {
            name: Some(&declared.name),
            plugin: declared.plugin.as_deref(),
            setting: declared.overridden_at.as_ref(),
            ..Self::never(declared.kind, declared.scope, &declared.file, reason)
        }
    }
}

impl Loaded {
    pub fn entries<'a>(&'a self, listing: &Listing<'a>) -> Vec<WindowEntry<'a>> {
        let mut entries = self.instruction_entries();
        entries.extend(self.style.as_ref().map(WindowEntry::style));
        self.add_skills(&mut entries, listing, self.hidden_skill_listing());
        self.add_agents(&mut entries);
        entries.extend(WindowEntry::skipped_instructions(&self.instructions));
        entries.extend(self.left_out.iter().map(WindowEntry::left_out));
        entries.extend(self.problems.iter().map(WindowEntry::problem));
        entries.into_iter().map(|entry| entry.switched(self.switches.everything.as_ref(), Load::Never)).collect()
    }

    /// Returns the entries of the instructions and of auto memory.
    pub fn instruction_entries(&self) -> Vec<WindowEntry<'_>> {
        let mut entries = Vec::new();
        if let Some(managed) = &self.managed_instructions {
            entries.push(self.unless_switched_off(WindowEntry::managed(managed)));
        }
        entries.extend(self.instructions.files.iter().map(|file| self.instruction_entry(file)));
        if let Some(memory) = &self.memory {
            entries.push(self.unless_switched_off(WindowEntry::memory(memory, self.claude.memory.max_lines)));
        }
        entries
    }

    fn unless_switched_off<'a>(&'a self, entry: WindowEntry<'a>) -> WindowEntry<'a> {
        let switch = self.switches.against(entry.kind, entry.scope);
        entry.switched(switch, Load::Never)
    }

    pub fn instruction_entry<'a>(&'a self, file: &'a Instruction) -> WindowEntry<'a> {
        if file.doc.text.is_empty() {
            return WindowEntry::never(file.kind, file.scope, &file.file, reason::empty());
        }
        let reason = match (file.load, file.imported_by.last(), file.kind) {
            (Load::OnDemand, ..) => reason::scoped(file.doc.markdown.frontmatter.narrow_patterns("paths").join(", ")),
            (_, Some(importer), _) => ctxc_common::words::imported_by(self.site.show(importer)),
            (_, _, Kind::RuleFile) => reason::unscoped(),
            _ => reason::launch(),
        };
        self.unless_switched_off(WindowEntry {
            load: file.load,
            tokens: file.doc.tokens,
            imported_by: &file.imported_by,
            text: Some(&file.doc.text),
            ..WindowEntry::never(file.kind, file.scope, &file.file, reason)
        })
    }

    /// Adds the skills' lines and bodies. `hidden` is what keeps the listing from being sent.
    pub fn add_skills<'a>(
        &'a self,
        entries: &mut Vec<WindowEntry<'a>>,
        listing: &Listing<'a>,
        hidden: Option<&'a Switch>,
    ) {
        let (skill_lines, declared_lines) = listing.lines.split_at(self.skills.all.len());
        for (skill, line) in self.skills.all.iter().zip(skill_lines) {
            let body = self.skill_body(skill);
            let Some(line) = line else {
                entries.push(body);
                continue;
            };
            if hidden.is_none() {
                entries.push(body.with_line(line, listing_reason(&skill.status, line, &skill.full_line)));
            }
            entries.push(body.switched(hidden, Load::OnDemand));
        }
        for (declared, line) in self.skills.declared.iter().zip(declared_lines) {
            let entry = WindowEntry::declared(declared);
            entries.push(match line {
                Some(line) => entry
                    .with_line(line, listing_reason(&declared.status, line, &declared.full_line))
                    .switched(hidden, Load::Never),
                None => entry,
            });
        }
    }

    pub fn skill_body<'a>(&self, skill: &'a Skill) -> WindowEntry<'a> {
        let reason = match &skill.status {
            SkillStatus::Listed | SkillStatus::NameOnly => reason::body(),
            SkillStatus::Manual => reason::manual(),
            SkillStatus::Scoped => reason::scoped(skill.doc.markdown.frontmatter.narrow_patterns("paths").join(", ")),
            SkillStatus::Off => reason::off(),
            SkillStatus::ShadowedBy(winner) => reason::shadowed(self.site.show(winner)),
            SkillStatus::Misplaced(how) => how.describe(),
        };
        WindowEntry {
            load: if skill.is_callable() { Load::OnDemand } else { Load::Never },
            name: Some(&skill.name),
            plugin: skill.plugin.as_deref(),
            setting: skill.overridden_at.as_ref(),
            tokens: skill.doc.body_tokens,
            text: None,
            ..WindowEntry::never(skill.kind, skill.scope, &skill.file, reason)
        }
    }

    fn add_agents<'a>(&'a self, entries: &mut Vec<WindowEntry<'a>>) {
        let session = self.session_agent.as_ref();
        let hidden = self.switches.agent_listing.as_ref().or_else(|| session?.agent_listing.as_ref());
        let chosen_at = session.map(|session| &session.chosen_at);
        let spawnable = session.and_then(|session| self.agents[session.position?].doc.spawnable_agents());
        for (position, agent) in self.agents.iter().enumerate() {
            let mut body = self.agent_body(agent).switched(hidden, Load::Never);
            let is_spawnable = spawnable.as_ref().is_none_or(|names| names.contains(&&*agent.name));
            if body.load == Load::OnDemand && !is_spawnable {
                body = WindowEntry { load: Load::Never, reason: reason::not_spawnable(), setting: chosen_at, ..body };
            }
            if body.load == Load::OnDemand {
                entries.push(body.with_line(&agent.line, reason::listed()));
            }
            if let Some(session) = session
                && session.position == Some(position)
            {
                body = WindowEntry { load: Load::Always, reason: reason::session_agent(), setting: chosen_at, ..body };
                entries
                    .extend(session.initial_prompt.iter().map(|text| body.with_line(text, reason::initial_prompt())));
            }
            if body.load != Load::Never {
                entries
                    .extend(WindowEntry::agent_memory(agent).map(|memory| WindowEntry { load: body.load, ..memory }));
            }
            entries.push(body);
        }
    }

    pub fn agent_body<'a>(&self, agent: &'a Agent) -> WindowEntry<'a> {
        let (load, reason) = match &agent.status {
            agent::AgentStatus::Listed => (Load::OnDemand, reason::prompt()),
            agent::AgentStatus::DeniedAt(_) => (Load::Never, reason::denied()),
            agent::AgentStatus::ShadowedBy(winner) => (Load::Never, reason::shadowed(self.site.show(winner))),
            agent::AgentStatus::Invalid(defect) => (Load::Never, defect.describe()),
        };
        WindowEntry {
            load,
            name: Some(&agent.name),
            plugin: agent.plugin.as_deref(),
            setting: if let agent::AgentStatus::DeniedAt(denial) = &agent.status { Some(denial) } else { None },
            tokens: agent.doc.body_tokens,
            text: None,
            ..WindowEntry::never(Kind::Agent, agent.scope, &agent.file, reason)
        }
    }
}

fn listing_reason(status: &SkillStatus, line: &SentLine, full_line: &SentLine) -> Text {
    match status {
        SkillStatus::NameOnly => reason::name_only(),
        _ if line.characters < full_line.characters => reason::over_budget(),
        _ => reason::listed(),
    }
}
