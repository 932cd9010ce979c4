use crate::model::Tier;
use crate::rules::common::audit::of_agents;
use crate::rules::common::inference;
use crate::rules::common::signals::Signals;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("model-too-costly"),
    title,
    class: Class::Audit(Shown::AsFlag, &[Deduction::agent(Criterion::Model, 1)]),
    severity: Severity::Warning,
    effort: Effort::Small,
    what: "An agent runs on the Opus tier, and its short prompt is for mechanical work.",
    why: "Each token costs about 25 times what it does on Haiku.",
    remedy: "Set the model that the audit infers, unless the words that it shows mislead.",
    yields_to: &[],
    facts: &[Scanner::of::<Signals>()],
    check,
};

messages! {
    title() {
        en: "Model is too costly for the task",
        ko: "작업에 비해 모델이 비쌈",
        ja: "タスクに対してモデルが高価すぎます",
        zh: "模型对该任务而言太贵",
    }
}

fn check(subject: &Subject) -> Verdict {
    of_agents(subject, |agent| inference::wrong_tier(agent, Tier::Opus, title))
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let counting =
        |model: &str, count| agent("a", &format!("model: {model}\ndescription: Counts files"), &lines(count));
    let examples =
        [clean(counting("sonnet", 60)), clean(counting("opus", 61)), faulty(counting("opus", 60), ["agents/a.md:3"])];
    verify(&RULE, examples);
}
