//! An agent runs on Haiku, although its work takes thought.

use ctxc_project::claude::models::Tier;

use super::inference;
use crate::prose::signals::Signals;
use crate::rules::audited::check_agents;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("model-too-weak"),
    title,
    class: Class::Flag(&[Deduction::agent(Criterion::Model, 1)]),
    severity: Severity::Warning,
    effort: Effort::Small,
    what: "An agent runs on Haiku, and its words call for deep work, or clearly for judgement. A warning if the work is surely deep, and otherwise info. One that only hands its task to another model is left out.",
    why: "Its work will be shallow.",
    remedy: "Set the model that the audit infers, unless the words that it shows mislead.",
    applies: Applies::IN_AUDITS,
    needs: &[Need::fact::<Signals>()],
    check,
};

messages! {
    title() {
        en: "Model is too weak for the task",
        ko: "작업에 비해 모델이 약함",
        ja: "タスクに対してモデルが弱すぎます",
        zh: "模型对该任务而言太弱",
    }
}

fn check(subject: &Subject) -> Verdict {
    check_agents(subject, |agent| inference::wrong_tier(agent, Tier::Haiku, title))
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let named = |name: &str, task: &str| agent(name, &format!("model: haiku\ndescription: {task}"), "");
    let on = |model: &str, task: &str| agent("a", &format!("model: {model}\ndescription: {task}"), "");
    let examples = [
        clean(on("haiku", "Counts lines")),
        clean(on("haiku", "Formats the code before a review or an audit")),
        clean(on("sonnet", "Reviews and debugs the architecture")),
        clean(on("haiku", "Strips debug output")),
        clean(named("test-runner", "Runs the tests and analyzes the output")),
        clean(named("reviewer", "Sends the diff to another model, which reviews and debugs it")),
        clean(agent("reviewer", "model: haiku\ndescription: Reviews", "You call the acme CLI with the task.")),
        faulty(on("haiku", "Audits the login code for vulnerabilities and writes a threat model"), ["agents/a.md:3"]),
        faulty(on("haiku", "Reviews and debugs the GPT wrapper"), ["agents/a.md:3"]),
        faulty(named("developer", "Implements features and writes their tests"), ["agents/developer.md:3"]),
        faulty(named("analyst", "코드를 분석하고 리뷰합니다"), ["agents/analyst.md:3"]),
        faulty(
            named("reviewer", "Reviews and debugs the CLI"),
            ["agents/reviewer.md:3 Model is too weak for the task. Change `model` from haiku to sonnet"],
        ),
    ];
    verify(&RULE, examples);
}
