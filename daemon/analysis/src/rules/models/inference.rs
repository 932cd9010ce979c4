//! The effort and the model that a task's words call for, beside those that the author chose.

use ctxc_project::claude::models::Tier;
use ctxc_proto::audit::{Confidence, Inference};

use crate::prose::signals::{MAX_EVIDENCE, Signals};
use crate::prose::work::Difficulty;
use crate::rules::audited::note;
use crate::rules::prelude::*;

/// Where [`Signals::thought`] divides mechanical work from the rest.
const THINKING: f32 = 0.5;
/// Where [`Signals::depth`] divides deep work from the rest. One leading word of it is enough.
const DEEP: f32 = 2.5;
/// So far from both, an inference is likely. Twice as far, it is sure.
const MARGIN: f32 = 0.5;
/// From this much thought, the lowest level is too little.
const PAST_LOW: f32 = 2.0;
/// The same for a task with easy work in it, which may be most of it.
const PAST_LOW_IN_PART: f32 = 4.5;
/// The same again, where the agent's role says that it is not.
const PAST_LOW_IN_ROLE: f32 = 2.5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    Low,
    Middle,
    High,
}

impl Level {
    pub fn effort(self) -> &'static str {
        ["low", "medium", "high"][self as usize]
    }

    pub fn model(self) -> &'static str {
        ["haiku", "sonnet", "opus"][self as usize]
    }

    fn of_effort(effort: &str) -> Option<Self> {
        match &*effort.to_ascii_lowercase() {
            "low" => Some(Self::Low),
            "medium" => Some(Self::Middle),
            "high" | "xhigh" | "max" => Some(Self::High),
            _ => None,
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

impl Signals {
    pub fn level(&self) -> Level {
        if self.depth >= DEEP {
            Level::High
        } else if self.thought < THINKING && !self.evidence(Level::Low).is_empty() {
            Level::Low
        } else {
            Level::Middle
        }
    }

    fn confidence(&self) -> Confidence {
        let margin = match self.level() {
            Level::Low => THINKING - self.thought,
            Level::Middle => (self.thought - THINKING).min(DEEP - self.depth),
            Level::High => self.depth - DEEP,
        };
        match margin / MARGIN {
            _ if self.hardest.is_none() || self.is_not_its_task => Confidence::Guess,
            2.0.. => Confidence::Sure,
            1.0.. => Confidence::Likely,
            _ => Confidence::Guess,
        }
    }

    /// Authors are mostly right, and most tasks are served by two levels. So the middle one always stands,
    /// and an end falls to the other end, or to strong evidence for the middle.
    fn rules_out(&self, level: Level) -> bool {
        let Some(hardest) = self.hardest.filter(|_| !self.is_not_its_task) else { return false };
        match (level, self.level()) {
            (Level::Low, Level::High) | (Level::High, Level::Low) => true,
            (Level::Low, Level::Middle) => self.clearly_takes_judgement(),
            (Level::High, Level::Middle) => hardest <= Difficulty::Routine && self.depth < 0.0,
            _ => false,
        }
    }

    fn clearly_takes_judgement(&self) -> bool {
        let has_easy_part = !self.evidence(Level::Low).is_empty();
        match (self.has_skilled_role, has_easy_part) {
            (true, false) => true,
            (true, true) => self.thought >= PAST_LOW_IN_ROLE,
            (false, false) => self.thought >= PAST_LOW,
            (false, true) => self.thought >= PAST_LOW_IN_PART,
        }
    }

    fn evidence(&self, level: Level) -> Vec<String> {
        let words = self.words.iter().filter(|(difficulty, _)| level.is_borne_out_by(*difficulty));
        words.take(MAX_EVIDENCE).map(|(_, word)| word.clone()).collect()
    }

    fn inference(&self, name: fn(Level) -> &'static str, declared: Option<&str>, mismatch: bool) -> Inference {
        Inference {
            declared: declared.map(str::to_owned),
            inferred: name(self.level()).to_owned(),
            confidence: self.confidence(),
            evidence: self.evidence(self.level()),
            mismatch,
        }
    }
}

/// A value that is no level is a mismatch too.
pub(crate) fn effort(file: &dyn MarkdownFile) -> Inference {
    let (declared, signals) = (file.frontmatter().scalar("effort"), file.facts().get::<Signals>());
    let mismatch = declared.is_some_and(|effort| Level::of_effort(effort).is_none_or(|level| signals.rules_out(level)));
    signals.inference(Level::effort, declared, mismatch)
}

/// Only the two ends are mismatches: Haiku on work that needs thought, and Opus on work that needs little.
pub(crate) fn model(agent: &Agent) -> Inference {
    let signals: Signals = agent.facts().get();
    let mismatch = match agent.model().and_then(Tier::of) {
        Some(Tier::Haiku) => signals.rules_out(Level::Low),
        Some(Tier::Opus) => signals.rules_out(Level::High),
        _ => false,
    };
    signals.inference(Level::model, agent.model(), mismatch)
}

/// For an agent that runs on this tier, if its words rule that out.
/// A warning only if they surely call for the other end, since an author one step away is often right.
pub(crate) fn wrong_tier(agent: &Agent, tier: Tier, title: fn() -> Text) -> Option<Finding> {
    let model = model(agent);
    if !model.mismatch || Tier::of(agent.model()?) != Some(tier) {
        return None;
    }
    let is_sure = model.confidence == Confidence::Sure && model.inferred != Level::Middle.model();
    Some(note(agent.at_field("model"), title(), change_model(&model)).only_noted_if(!is_sure))
}

/// For an agent that names a model.
pub(crate) fn change_model(model: &Inference) -> Text {
    change_model_to(model.declared.as_deref().unwrap_or_default(), &model.inferred, because(model))
}

pub(crate) fn because(inference: &Inference) -> Text {
    match &inference.evidence[..] {
        [] => no_evidence(),
        words => from_words(format!("\"{}\"", words.join("\", \""))),
    }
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
