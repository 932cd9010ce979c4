//! Everything loaded, as one flat list for one model.

use camino::Utf8PathBuf;
use ctxc_common::text::Text;
use ctxc_proto::context::{Kind, Load, Scope};
use ctxc_syntax::tokens::Tokens;

use super::listing::{Line, Listing};
use super::reason;
use crate::fs::Found;
use crate::load::Loaded;
use crate::load::agents::{self, Agent};
use crate::load::instructions::{Instruction, Instructions};
use crate::load::place::Place;
use crate::load::plugins::PluginName;
use crate::load::skills::declared::Declared;
use crate::load::skills::{Skill, Standing};
use crate::load::switches::Switch;
use crate::load::walk::{LeftOut, Problem};

#[derive(Clone)]
pub struct Entry<'a> {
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
    /// The setting that has a say in how it loads.
    pub setting: Option<&'a Place>,
    pub imported_by: &'a [Utf8PathBuf],
    /// `None` for the body of a skill or agent, which isn't kept in memory.
    pub text: Option<&'a str>,
}

impl<'a> Entry<'a> {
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

    /// Another text of the same thing, which is always on.
    pub fn with_line(&self, line: &'a Line, reason: Text) -> Self {
        Self { load: Load::Always, tokens: line.tokens, text: Some(&line.text), reason, ..self.clone() }
    }

    fn switched(self, switch: Option<&'a Switch>, load: Load) -> Self {
        match switch {
            Some(Switch { reason, place }) if self.load != Load::Never => {
                Self { load, reason: reason.clone(), setting: place.as_ref(), ..self }
            }
            _ => self,
        }
    }

    pub fn of_problem(problem: &'a Problem) -> Self {
        Self::never(problem.kind, problem.scope, &problem.file, problem.fault.describe())
    }

    pub fn left_out(LeftOut { file, role: (kind, scope), name, plugin, reason, setting }: &'a LeftOut) -> Self {
        let never = Self::never(*kind, *scope, file, reason.clone());
        Self { name: Some(name), plugin: plugin.as_deref(), setting: setting.as_ref(), ..never }
    }

    pub fn of_skipped(instructions: &'a Instructions) -> impl Iterator<Item = Self> {
        instructions.skipped.iter().map(|skipped| Self {
            setting: skipped.setting.as_ref(),
            ..Self::never(skipped.kind, skipped.scope, &skipped.file, skipped.why.describe())
        })
    }

    pub fn of_agent_memory(agent: &'a Agent) -> Option<Self> {
        let memory = agent.memory.as_ref()?;
        let never = Self::never(Kind::Memory, memory.scope, &memory.file, reason::agent_memory(&agent.name));
        Some(Self { load: Load::OnDemand, tokens: memory.text.tokens, text: Some(&memory.text.text), ..never })
    }

    /// Its script or manifest is never sent, so this is only the ground for its line.
    fn of_declared(declared: &'a Declared) -> Self {
        let reason = if declared.standing == Standing::Off { reason::off() } else { reason::manual() };
        Self {
            name: Some(&declared.name),
            plugin: declared.plugin.as_deref(),
            setting: declared.overridden_at.as_ref(),
            ..Self::never(declared.kind, declared.scope, &declared.file, reason)
        }
    }
}

impl Loaded {
    pub fn entries<'a>(&'a self, listing: &Listing<'a>) -> Vec<Entry<'a>> {
        let mut entries: Vec<_> = self.instruction_entries().collect();
        entries.extend(self.style.iter().map(|style| {
            let reason = if style.chosen_at.is_some() { reason::style() } else { reason::forced_style() };
            Entry {
                load: Load::Always,
                name: Some(&style.name),
                plugin: style.plugin.as_deref(),
                setting: style.chosen_at.as_ref(),
                tokens: style.doc.tokens,
                text: Some(&style.doc.text),
                ..Entry::never(Kind::OutputStyle, style.scope, &style.file, reason)
            }
        }));
        self.add_skills(&mut entries, listing, self.hidden_skill_listing());
        self.add_agents(&mut entries);
        entries.extend(Entry::of_skipped(&self.instructions));
        entries.extend(self.left_out.iter().map(Entry::left_out));
        entries.extend(self.problems.iter().map(Entry::of_problem));
        entries.into_iter().map(|entry| entry.switched(self.switches.against_everything(), Load::Never)).collect()
    }

    /// With auto memory.
    pub fn instruction_entries(&self) -> impl Iterator<Item = Entry<'_>> {
        let managed = self.managed_instructions.iter().map(|(file, place, text)| Entry {
            name: Some("claudeMd"),
            setting: Some(place),
            ..Entry::never(Kind::ClaudeMd, Scope::Managed, file, reason::launch()).with_line(text, reason::launch())
        });
        let memory = self.memory.iter().map(|memory| {
            let reason = match memory.first_lost_line {
                Some(line) => reason::memory_cut(line),
                None => reason::memory(self.claude.memory.max_lines),
            };
            Entry {
                load: Load::Always,
                tokens: memory.tokens,
                text: Some(&memory.text),
                ..Entry::never(Kind::Memory, Scope::User, &memory.file, reason)
            }
        });
        let files = self.instructions.files.iter().map(|file| self.instruction_entry(file));
        managed
            .map(|entry| self.unless_switched_off(entry))
            .chain(files)
            .chain(memory.map(|entry| self.unless_switched_off(entry)))
    }

    fn unless_switched_off<'a>(&'a self, entry: Entry<'a>) -> Entry<'a> {
        let switch = self.switches.against(entry.kind, entry.scope);
        entry.switched(switch, Load::Never)
    }

    pub fn instruction_entry<'a>(&'a self, file: &'a Instruction) -> Entry<'a> {
        let reason = match (file.load, file.imported_by.last(), file.kind) {
            _ if file.doc.text.is_empty() => {
                return Entry::never(file.kind, file.scope, &file.file, reason::empty());
            }
            (Load::OnDemand, ..) => reason::scoped(file.doc.markdown.frontmatter.narrow_patterns("paths").join(", ")),
            (_, Some(importer), _) => ctxc_common::words::imported_by(self.site.show(importer)),
            (_, _, Kind::RuleFile) => reason::unscoped(),
            _ => reason::launch(),
        };
        self.unless_switched_off(Entry {
            load: file.load,
            tokens: file.doc.tokens,
            imported_by: &file.imported_by,
            text: Some(&file.doc.text),
            ..Entry::never(file.kind, file.scope, &file.file, reason)
        })
    }

    /// Their lines and their bodies.
    pub fn add_skills<'a>(&'a self, entries: &mut Vec<Entry<'a>>, listing: &Listing<'a>, hidden: Option<&'a Switch>) {
        let (of_skills, of_declared) = listing.lines.split_at(self.skills.all.len());
        for (skill, line) in self.skills.all.iter().zip(of_skills) {
            let body = self.skill_body(skill);
            let shown = line.filter(|_| hidden.is_none());
            entries.extend(
                shown.map(|line| body.with_line(line, listing_reason(&skill.standing, line, &skill.full_line))),
            );
            entries.push(body.switched(hidden.filter(|_| line.is_some()), Load::OnDemand));
        }
        for (declared, line) in self.skills.declared.iter().zip(of_declared) {
            let entry = Entry::of_declared(declared);
            entries.push(match line {
                Some(line) => entry
                    .with_line(line, listing_reason(&declared.standing, line, &declared.full_line))
                    .switched(hidden, Load::Never),
                None => entry,
            });
        }
    }

    pub fn skill_body<'a>(&self, skill: &'a Skill) -> Entry<'a> {
        let reason = match &skill.standing {
            Standing::Listed | Standing::NameOnly => reason::body(),
            Standing::Manual => reason::manual(),
            Standing::Scoped => reason::scoped(skill.doc.markdown.frontmatter.narrow_patterns("paths").join(", ")),
            Standing::Off => reason::off(),
            Standing::ShadowedBy(winner) => reason::shadowed(self.site.show(winner)),
            Standing::Misplaced(how) => how.describe(),
        };
        Entry {
            load: if skill.is_callable() { Load::OnDemand } else { Load::Never },
            name: Some(&skill.name),
            plugin: skill.plugin.as_deref(),
            setting: skill.overridden_at.as_ref(),
            tokens: skill.doc.body_tokens,
            text: None,
            ..Entry::never(skill.kind, skill.scope, &skill.file, reason)
        }
    }

    fn add_agents<'a>(&'a self, entries: &mut Vec<Entry<'a>>) {
        let lead = self.lead.as_ref();
        let hidden = self.switches.agent_listing.as_ref().or_else(|| lead?.agent_listing.as_ref());
        let spawnable = lead.and_then(|lead| self.agents[lead.position?].doc.spawnable_agents().zip(Some(lead)));
        for (position, agent) in self.agents.iter().enumerate() {
            let mut body = self.agent_body(agent).switched(hidden, Load::Never);
            if let Some((_, lead)) = spawnable.as_ref().filter(|(names, _)| !names.contains(&&*agent.name))
                && body.load == Load::OnDemand
            {
                (body.load, body.reason, body.setting) = (Load::Never, reason::not_spawnable(), Some(&lead.chosen_at));
            }
            if body.load == Load::OnDemand {
                entries.push(body.with_line(&agent.line, reason::listed()));
            }
            if let Some(lead) = lead.filter(|lead| lead.position == Some(position)) {
                (body.load, body.reason, body.setting) = (Load::Always, reason::lead(), Some(&lead.chosen_at));
                entries.extend(lead.initial_prompt.iter().map(|text| body.with_line(text, reason::initial_prompt())));
            }
            let memory = Entry::of_agent_memory(agent).filter(|_| body.load != Load::Never);
            entries.extend(memory.map(|memory| Entry { load: body.load, ..memory }));
            entries.push(body);
        }
    }

    pub fn agent_body<'a>(&self, agent: &'a Agent) -> Entry<'a> {
        let (load, reason) = match &agent.standing {
            agents::Standing::Listed => (Load::OnDemand, reason::prompt()),
            agents::Standing::DeniedAt(_) => (Load::Never, reason::denied()),
            agents::Standing::ShadowedBy(winner) => (Load::Never, reason::shadowed(self.site.show(winner))),
            agents::Standing::Invalid(defect) => (Load::Never, defect.describe()),
        };
        Entry {
            load,
            name: Some(&agent.name),
            plugin: agent.plugin.as_deref(),
            setting: if let agents::Standing::DeniedAt(denial) = &agent.standing { Some(denial) } else { None },
            tokens: agent.doc.body_tokens,
            text: None,
            ..Entry::never(Kind::Agent, agent.scope, &agent.file, reason)
        }
    }
}

fn listing_reason(standing: &Standing, line: &Line, full_line: &Line) -> Text {
    match standing {
        Standing::NameOnly => reason::name_only(),
        _ if line.characters < full_line.characters => reason::over_budget(),
        _ => reason::listed(),
    }
}
