//! An agent whose prompt doesn't say what it returns.

use crate::prose::headings::states_output_format;
use crate::rules::audited::{check_agents, note};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("no-output-format"),
    title,
    class: Class::Audit(&[Deduction::agent(Criterion::SystemPrompt, 1)]),
    severity: Severity::Info,
    effort: Effort::Small,
    what: "An agent's prompt doesn't say what it returns.",
    why: "Its last message is all that the caller gets.",
    remedy: "Say what it returns, and in what format.",
    applies: Applies::IN_AUDITS,
    needs: &[Need::fact::<HasOutputFormat>()],
    check,
};

messages! {
    title() {
        en: "Prompt gives no output format",
        ko: "프롬프트에 출력 형식이 없음",
        ja: "プロンプトに出力形式がありません",
        zh: "提示词未说明输出格式",
    }
    say_it() {
        en: "Say what it returns, and in what format",
        ko: "무엇을 어떤 형식으로 반환하는지 적으세요",
        ja: "何をどの形式で返すかを書いてください",
        zh: "说明它返回什么以及采用何种格式",
    }
}

#[derive(Serialize, Deserialize)]
struct HasOutputFormat(bool);

impl Fact for HasOutputFormat {
    const KINDS: &[ReadAs] = &[ReadAs::Agent];

    fn read(prose: &Prose) -> Self {
        Self(states_output_format(prose))
    }
}

fn check(subject: &Subject) -> Verdict {
    check_agents(subject, |agent| {
        let HasOutputFormat(has_format) = agent.facts().get();
        if has_format { None } else { Some(note(agent.at_start(), title(), say_it())) }
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let prompt = |text| agent("a", "description: A", text);
    let examples = [
        clean(prompt("**Output**\nOne line.")),
        clean(prompt("Return the faults as JSON.")),
        faulty(prompt("Read the output. Then the JSON."), ["agents/a.md:1"]),
    ];
    verify(&RULE, examples);
}
