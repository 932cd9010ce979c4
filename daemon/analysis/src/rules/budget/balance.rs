//! The balance between what always loads and what loads on demand.

use ctxc_proto::entry::{Kind, Scope};

use crate::rules::prelude::*;

/// A project with no more always-on instructions than this has nothing worth moving.
pub(crate) const SMALL_PROJECT_TOKENS: usize = 2000;

#[derive(Default)]
pub(crate) struct Balance {
    pub always_files: usize,
    /// The tokens of the always-on instruction files.
    pub instruction_tokens: usize,
    /// The tokens of the lines that announce skills and agents, which are always on too.
    pub listing_tokens: usize,
    pub ondemand_files: usize,
    pub ondemand_tokens: usize,
}

impl Balance {
    /// Returns `None` for a small project.
    pub fn measure(subject: &Subject) -> Option<Self> {
        let mut balance = Self::default();
        for file in subject.instructions() {
            if file.is_always_on() {
                balance.always_files += 1;
                balance.instruction_tokens += file.doc.tokens.current;
            } else {
                balance.add_ondemand_file(file.doc.tokens.current);
            }
        }
        if balance.instruction_tokens <= SMALL_PROJECT_TOKENS {
            return None;
        }
        for skill in subject.editable_skills() {
            if skill.scope != Scope::Project || skill.plugin.is_some() || !skill.is_found() {
                continue;
            }
            if is_announced(skill) {
                balance.listing_tokens += skill.full_line.tokens.current;
            }
            balance.add_ondemand_file(skill.doc.body_tokens.current);
        }
        for agent in subject.agents() {
            if agent.is_valid() && agent.plugin.is_none() {
                balance.listing_tokens += agent.line.tokens.current;
                balance.add_ondemand_file(agent.doc.body_tokens.current);
            }
        }
        Some(balance)
    }

    fn add_ondemand_file(&mut self, tokens: usize) {
        self.ondemand_files += 1;
        self.ondemand_tokens += tokens;
    }
}

/// Whether the skill's own file asks for a line in the listing. Its standing won't do: personal overrides and the
/// listing's budget change that, and they must not move the score.
fn is_announced(skill: &Skill) -> bool {
    let frontmatter = skill.frontmatter();
    let is_scoped = skill.kind == Kind::Skill && frontmatter.is_scoped();
    !is_scoped && !frontmatter.is_true("disable-model-invocation")
}

/// The verdict of a check on a project that has no [`Balance`].
pub(crate) fn too_small() -> Verdict {
    Verdict::not_applicable(at_most(SMALL_PROJECT_TOKENS))
}

messages! {
    at_most(limit) {
        en: "{limit} tokens of instructions or less",
        ko: "지침이 {limit}토큰 이하",
        ja: "指示が {limit} トークン以下",
        zh: "指令不超过 {limit} 个 token",
    }
}
