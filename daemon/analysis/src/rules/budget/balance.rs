//! The balance between what always loads and what loads on demand.

use ctxc_proto::context::{Kind, Scope};

use crate::rules::prelude::*;

/// A project this small has nothing worth moving.
pub(crate) const SMALL_PROJECT_TOKENS: usize = 2000;

#[derive(Default)]
pub(crate) struct Balance {
    pub always_files: usize,
    pub instruction_tokens: usize,
    pub listing_tokens: usize,
    pub ondemand_files: usize,
    pub ondemand_tokens: usize,
}

impl Balance {
    /// `None` for a small project.
    pub fn of(subject: &Subject) -> Option<Self> {
        let mut balance = Self::default();
        for file in subject.instructions() {
            if file.is_always_on() {
                balance.always_files += 1;
                balance.instruction_tokens += file.doc.tokens.current;
            } else {
                balance.add_ondemand(0, file.doc.tokens.current);
            }
        }
        // Personal overrides and the listing budget must not move the score.
        for skill in subject
            .editable_skills()
            .filter(|skill| skill.scope == Scope::Project && skill.plugin.is_none() && skill.is_found())
        {
            let frontmatter = skill.frontmatter();
            let is_scoped = skill.kind == Kind::Skill && frontmatter.is_scoped();
            let is_announced = !is_scoped && !frontmatter.is_true("disable-model-invocation");
            balance.add_ondemand(
                if is_announced { skill.full_line.tokens.current } else { 0 },
                skill.doc.body_tokens.current,
            );
        }
        for agent in subject.agents().into_iter().filter(|agent| agent.is_valid() && agent.plugin.is_none()) {
            balance.add_ondemand(agent.line.tokens.current, agent.doc.body_tokens.current);
        }
        (balance.instruction_tokens > SMALL_PROJECT_TOKENS).then_some(balance)
    }

    fn add_ondemand(&mut self, listing_tokens: usize, body_tokens: usize) {
        self.listing_tokens += listing_tokens;
        self.ondemand_files += 1;
        self.ondemand_tokens += body_tokens;
    }
}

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
