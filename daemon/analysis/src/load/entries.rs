//! Everything loaded, as one flat list for one model.

use camino::Utf8PathBuf;
use ctxc_common::text::Text;
use ctxc_proto::context::{Kind, Load, Scope};

use super::agents::{self, Agent};
use super::instructions::Instruction;
use super::listing::{Line, Listing};
use super::place::Place;
use super::skills::{Skill, Standing};
use super::{Loaded, reason};
use crate::fs::Found;
use crate::parse::tokens::Tokens;

#[derive(Clone)]
pub(crate) struct Entry<'a> {
    pub kind: Kind,
    pub scope: Scope,
    pub load: Load,
    /// `None` for what has no name but its path.
    pub name: Option<&'a str>,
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
            file: Some(file),
            tokens: Tokens::default(),
            reason,
            setting: None,
            imported_by: &[],
            text: Some(""),
        }
    }

    fn listed(&self, line: &'a Line, reason: Text) -> Self {
        Self { load: Load::Always, tokens: line.tokens, text: Some(&line.text), reason, ..self.clone() }
    }
}

impl Loaded {
    pub(super) fn entries<'a>(&'a self, listing: &Listing<'a>) -> Vec<Entry<'a>> {
        let mut entries: Vec<_> = self.instructions.files.iter().map(|file| self.instruction_entry(file)).collect();
        entries.extend(self.memory.iter().map(|memory| {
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
        }));
        entries.extend(self.style.iter().map(|style| Entry {
            load: Load::Always,
            name: Some(&style.name),
            setting: Some(&style.chosen_at),
            tokens: style.doc.tokens,
            text: Some(&style.doc.text),
            ..Entry::never(Kind::OutputStyle, style.scope, &style.file, reason::style())
        }));
        for (skill, line) in self.skills.all.iter().zip(&listing.lines) {
            let body = self.skill_body(skill);
            entries.extend(line.map(|line| body.listed(line, listing_reason(skill, line))));
            entries.push(body);
        }
        for agent in &self.agents {
            let body = self.agent_body(agent);
            if body.load == Load::OnDemand {
                entries.push(body.listed(&agent.line, reason::listed()));
            }
            entries.push(body);
        }
        entries.extend(self.instructions.skipped.iter().map(|skipped| Entry {
            setting: skipped.setting.as_ref(),
            ..Entry::never(skipped.kind, skipped.scope, &skipped.file, skipped.why.describe())
        }));
        entries.extend(
            self.problems
                .iter()
                .map(|problem| Entry::never(problem.kind, problem.scope, &problem.file, problem.fault.describe())),
        );
        entries
    }

    fn instruction_entry<'a>(&self, file: &'a Instruction) -> Entry<'a> {
        let reason = match (file.load, file.imported_by.last(), file.kind) {
            _ if file.doc.text.is_empty() => {
                return Entry::never(file.kind, file.scope, &file.file, reason::empty());
            }
            (Load::OnDemand, ..) => reason::scoped(file.doc.markdown.frontmatter.narrow_patterns("paths").join(", ")),
            (_, Some(importer), _) => ctxc_common::words::imported_by(self.site.show(importer)),
            (_, _, Kind::RuleFile) => reason::unscoped(),
            _ => reason::launch(),
        };
        Entry {
            load: file.load,
            tokens: file.doc.tokens,
            imported_by: &file.imported_by,
            text: Some(&file.doc.text),
            ..Entry::never(file.kind, file.scope, &file.file, reason)
        }
    }

    fn skill_body<'a>(&self, skill: &'a Skill) -> Entry<'a> {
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
            setting: skill.overridden_at.as_ref(),
            tokens: skill.doc.body_tokens,
            text: None,
            ..Entry::never(skill.kind, skill.scope, &skill.file, reason)
        }
    }

    fn agent_body<'a>(&self, agent: &'a Agent) -> Entry<'a> {
        let (load, reason) = match &agent.standing {
            agents::Standing::Listed => (Load::OnDemand, reason::prompt()),
            agents::Standing::DeniedAt(_) => (Load::Never, reason::denied()),
            agents::Standing::ShadowedBy(winner) => (Load::Never, reason::shadowed(self.site.show(winner))),
            agents::Standing::Invalid(defect) => (Load::Never, defect.describe()),
        };
        Entry {
            load,
            name: Some(&agent.name),
            setting: if let agents::Standing::DeniedAt(denial) = &agent.standing { Some(denial) } else { None },
            tokens: agent.doc.body_tokens,
            text: None,
            ..Entry::never(Kind::Agent, agent.scope, &agent.file, reason)
        }
    }
}

fn listing_reason(skill: &Skill, line: &Line) -> Text {
    match skill.standing {
        Standing::NameOnly => reason::name_only(),
        _ if line.characters < skill.full_line.characters => reason::over_budget(),
        _ => reason::listed(),
    }
}
