//! The effort and the model that a task's words call for, beside those that the author chose.

use ctxc_project::claude::models::Tier;
use ctxc_proto::audit::{Confidence, Inference};

use crate::prose::signals::{Demand, MAX_EVIDENCE, Signals};
use crate::prose::work::Difficulty;
use crate::rules::audited::note;
use crate::rules::frontmatter::misread::lacks_field;
use crate::rules::prelude::*;

/// The [`Demand::thought`] that divides mechanical work from the rest.
const THINKING: f32 = 0.5;
/// The [`Demand::depth`] that divides deep work from the rest. One leading word of deep work reaches it.
const DEEP: f32 = 2.5;
/// An inference is likely if its measures are this far from [`THINKING`] and [`DEEP`].
const LIKELY_MARGIN: f32 = 0.5;
/// An inference is sure if its measures are this far from them.
const SURE_MARGIN: f32 = 1.0;
/// The thought from which the lowest level is too little.
const PAST_LOW: f32 = 2.0;
/// The thought from which the lowest level is too little for a task with easy work, which may be most of it.
const PAST_LOW_IN_PART: f32 = 4.5;
/// The thought from which the lowest level is too little for a task with easy work, if the agent's role is skilled.
const PAST_LOW_IN_ROLE: f32 = 2.5;

/// How much a task asks for, in the three steps that both efforts and models have.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum TaskLevel {
    Low,
    Middle,
    High,
}

impl TaskLevel {
    fn for_demand(demand: &Demand) -> Self {
        if demand.depth >= DEEP {
            Self::High
        } else if demand.thought < THINKING && has_easy_part(demand) {
            Self::Low
        } else {
            Self::Middle
        }
    }

    fn from_effort(effort: &str) -> Option<Self> {
        match &*effort.to_ascii_lowercase() {
            "low" => Some(Self::Low),
            "medium" => Some(Self::Middle),
            "high" | "xhigh" | "max" => Some(Self::High),
            _ => None,
        }
    }

    pub fn effort(self) -> &'static str {
        match self {
            Self::Low => "low",
            Self::Middle => "medium",
            Self::High => "high",
        }
    }

    pub fn model(self) -> &'static str {
        match self {
            Self::Low => "haiku",
            Self::Middle => "sonnet",
            Self::High => "opus",
        }
    }

    fn is_borne_out_by(self, difficulty: Difficulty) -> bool {
        match self {
            Self::Low => difficulty <= Difficulty::Routine,
            Self::Middle => matches!(difficulty, Difficulty::Judgement | Difficulty::Demanding),
            Self::High => difficulty >= Difficulty::Demanding,
        }
    }
}

fn has_easy_part(demand: &Demand) -> bool {
    demand.words.iter().any(|(difficulty, _)| TaskLevel::Low.is_borne_out_by(*difficulty))
}

/// The level of an agent that names no model or an Opus one, and `None` for any other agent.
///
/// The scored checks ask about no other file, so the launch reads this fact in place of the costly [`Signals`].
#[derive(Serialize, Deserialize)]
pub(super) struct LevelAtLaunch(pub Option<TaskLevel>);

impl Fact for LevelAtLaunch {
    const KINDS: &[ReadAs] = &[ReadAs::Agent];

    fn read(prose: &Prose) -> Self {
        if let Some(model) = prose.frontmatter.scalar("model")
            && Tier::for_model(model) != Some(Tier::Opus)
        {
            return Self(None);
        }
        Self(Some(TaskLevel::for_demand(&Demand::read(prose))))
    }
}

impl Signals {
    fn level(&self) -> TaskLevel {
        TaskLevel::for_demand(&self.demand)
    }

    fn confidence(&self) -> Confidence {
        let Demand { thought, depth, hardest, .. } = self.demand;
        if hardest.is_none() || self.is_not_its_task {
            return Confidence::Guess;
        }
        let margin = match self.level() {
            TaskLevel::Low => THINKING - thought,
            TaskLevel::Middle => (thought - THINKING).min(DEEP - depth),
            TaskLevel::High => depth - DEEP,
        };
        if margin >= SURE_MARGIN {
            Confidence::Sure
        } else if margin >= LIKELY_MARGIN {
            Confidence::Likely
        } else {
            Confidence::Guess
        }
    }

    /// Whether the words rule out a declared level. Authors are mostly right, and most tasks are served by two levels.
    /// So the middle one always stands, and an end falls to the other end, or to strong evidence for the middle.
    fn rules_out(&self, declared: TaskLevel) -> bool {
        if self.is_not_its_task {
            return false;
        }
        let Some(hardest) = self.demand.hardest else { return false };
        match (declared, self.level()) {
            (TaskLevel::Low, TaskLevel::High) | (TaskLevel::High, TaskLevel::Low) => true,
            (TaskLevel::Low, TaskLevel::Middle) => self.clearly_takes_judgement(),
            (TaskLevel::High, TaskLevel::Middle) => hardest <= Difficulty::Routine && self.demand.depth < 0.0,
            _ => false,
        }
    }

    fn rules_out_tier(&self, tier: Tier) -> bool {
        match tier {
            Tier::Haiku => self.rules_out(TaskLevel::Low),
            Tier::Sonnet => false,
            Tier::Opus => self.rules_out(TaskLevel::High),
        }
    }

    fn clearly_takes_judgement(&self) -> bool {
        let thought = self.demand.thought;
        if !has_easy_part(&self.demand) {
            self.has_skilled_role || thought >= PAST_LOW
        } else if self.has_skilled_role {
            thought >= PAST_LOW_IN_ROLE
        } else {
            thought >= PAST_LOW_IN_PART
        }
    }

    /// `spelling` gives the name of a level, as an effort or as a model.
    fn inference(&self, spelling: fn(TaskLevel) -> &'static str, declared: Option<&str>, mismatch: bool) -> Inference {
        let level = self.level();
        let words = self.demand.words.iter().filter(|(difficulty, _)| level.is_borne_out_by(*difficulty));
        Inference {
            declared: declared.map(str::to_owned),
            inferred: spelling(level).to_owned(),
            confidence: self.confidence(),
            evidence: words.take(MAX_EVIDENCE).map(|(_, word)| word.clone()).collect(),
            mismatch,
        }
    }
}

/// Infers the effort of a skill or an agent. A declared value that is no level is a mismatch too.
pub(crate) fn effort(file: &dyn MarkdownFile) -> Inference {
    let signals: Signals = file.facts().get();
    let declared = file.frontmatter().scalar("effort");
    let mismatch =
        declared.is_some_and(|effort| TaskLevel::from_effort(effort).is_none_or(|level| signals.rules_out(level)));
    signals.inference(TaskLevel::effort, declared, mismatch)
}

/// Infers an agent's model. Only Haiku on work that needs thought, and Opus on work that needs little, are mismatches.
pub(crate) fn model(agent: &Agent) -> Inference {
    let signals: Signals = agent.facts().get();
    let mismatch = agent.model().and_then(Tier::for_model).is_some_and(|tier| signals.rules_out_tier(tier));
    signals.inference(TaskLevel::model, agent.model(), mismatch)
}

/// Whether the author has named no model. This is the one check behind `agent-model` and `no-model`.
pub(super) fn lacks_model(agent: &Agent) -> bool {
    lacks_field(agent, "model")
}

/// Finds fault with an agent that runs on `tier`, if its words rule that out.
/// The finding is a warning only if they surely call for the other end, since an author one step away is often right.
pub(super) fn wrong_tier(agent: &Agent, tier: Tier, title: fn() -> Text) -> Option<Finding> {
    if Tier::for_model(agent.model()?) != Some(tier) {
        return None;
    }
    let signals: Signals = agent.facts().get();
    if !signals.rules_out_tier(tier) {
        return None;
    }
    let model = signals.inference(TaskLevel::model, agent.model(), true);
    let is_sure = model.confidence == Confidence::Sure && signals.level() != TaskLevel::Middle;
    Some(note(agent.at_field("model"), title(), change_model(&model)).only_noted_if(!is_sure))
}

/// Returns the advice to replace the declared model with the inferred one.
pub(super) fn change_model(model: &Inference) -> Text {
    change_model_to(model.declared.as_deref().unwrap_or_default(), &model.inferred, because(model))
}

/// Quotes the words that an inference rests on.
pub(super) fn because(inference: &Inference) -> Text {
    if inference.evidence.is_empty() {
        return no_evidence();
    }
    from_words(format!("\"{}\"", inference.evidence.join("\", \"")))
}

messages! {
    change_model_to(declared, inferred, because) {
        en: "Change `model` from {declared} to {inferred} ({because})",
        ko: "`model`을 {declared}에서 {inferred}(으)로 바꾸세요({because})",
        ja: "`model` を {declared} から {inferred} に変更してください（{because}）",
        zh: "将 `model` 从 {declared} 改为 {inferred}（{because}）",
    }
    no_evidence() {
        en: "no words point either way",
        ko: "근거가 되는 단어 없음",
        ja: "手がかりとなる語はありません",
        zh: "没有可作依据的词语",
    }
    from_words(words) { en: "from {words}", ko: "근거: {words}", ja: "根拠: {words}", zh: "依据：{words}" }
}
