//! Descriptions that take too many words to say when to use an agent.
//!
//! This is the one check behind `long-description` and `late-trigger`, which cost the same point.

use crate::prose::trigger::Trigger;
use crate::rules::prelude::*;

/// The most characters that a description may have.
pub(crate) const MAX_LENGTH: usize = 800;
/// The most characters that may come before a description says when to use the agent.
const MAX_BEFORE_TRIGGER: usize = 300;

#[derive(PartialEq)]
pub(super) enum Wordiness {
    TooLong,
    /// The description is short enough, but says when only after much else.
    LateTrigger,
}

impl Wordiness {
    pub fn find(agent: &Agent) -> Option<Self> {
        if description_length(agent) > MAX_LENGTH {
            return Some(Self::TooLong);
        }
        let Trigger(position) = agent.facts().get();
        if position? > MAX_BEFORE_TRIGGER { Some(Self::LateTrigger) } else { None }
    }
}

/// Returns the number of characters in the agent's description.
pub(super) fn description_length(agent: &Agent) -> usize {
    agent.description().trim().chars().count()
}

messages! {
    pub trigger_first() {
        en: "Shorten the description, with the main trigger first",
        ko: "설명을 줄이고 주요 사용 조건을 맨 앞에 두세요",
        ja: "説明を短くし、主な使用条件を先頭に置いてください",
        zh: "缩短描述，并把主要触发条件放在最前面",
    }
}
