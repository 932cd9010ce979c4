use crate::rules::audited::{note, of_agents};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("no-boundaries"),
    title,
    class: Class::Audit(&[Deduction::agent(Criterion::SystemPrompt, 1)]),
    severity: Severity::Info,
    effort: Effort::Small,
    what: "An agent's prompt has no section on its scope, and forbids nothing.",
    why: "It will do whatever seems related.",
    remedy: "Say what the agent does not do.",
    applies: Applies::IN_AUDITS,
    needs: &[Need::fact::<HasBoundaries>()],
    check,
};

messages! {
    title() {
        en: "Prompt sets no boundaries",
        ko: "프롬프트에 작업 범위가 없음",
        ja: "プロンプトに範囲の指定がありません",
        zh: "提示词未划定边界",
    }
    say_them() {
        en: "Say what the agent does not do",
        ko: "에이전트가 하지 않는 일을 적으세요",
        ja: "エージェントが行わないことを書いてください",
        zh: "说明智能体不做什么",
    }
}

#[derive(Serialize, Deserialize)]
struct HasBoundaries(bool);

impl Fact for HasBoundaries {
    const OF: &[ReadAs] = &[ReadAs::Agent];

    fn read(prose: &Prose) -> Self {
        let label = pattern!(r"\b(?:scope|boundar|constraints|limitations)|범위|제약|範囲|制約|范围|边界");
        let limits = pattern!(
            r"\b(?:do not|don't|does not|never|must not|out of scope|not responsible)\b|지 않|지 마|금지|しない|禁止|不要|不得|不负责"
        );
        Self(label.is_match(prose.labels()) || prose.says(limits))
    }
}

fn check(subject: &Subject) -> Verdict {
    of_agents(subject, |agent| {
        let HasBoundaries(has_it) = agent.facts().get();
        if has_it { None } else { Some(note(agent.at_start(), title(), say_them())) }
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let prompt = |text| agent("a", "description: A", text);
    let examples = [
        clean(prompt("## Scope\nTests.")),
        clean(prompt("Never push.")),
        faulty(prompt("Widen the scope.\n\n```\nnever\n```"), ["agents/a.md:1"]),
    ];
    verify(&RULE, examples);
}
