//! A description doesn't say when to use the skill or the agent.

use crate::prose::trigger::Trigger;
use crate::rules::audited::note;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("no-trigger"),
    title,
    class: Class::Audit(&[Deduction::skill(Criterion::Description, 1), Deduction::agent(Criterion::Description, 1)]),
    severity: Severity::Info,
    effort: Effort::Small,
    what: "A description doesn't say when to use the skill or agent, in any of the four languages. A skill's `when_to_use` counts.",
    why: "The model chooses by the description alone.",
    remedy: "Add a sentence such as \"Use when a release is tagged.\"",
    applies: Applies::IN_AUDITS,
    needs: &[Need::fact::<Trigger>()],
    check,
};

messages! {
    title() {
        en: "Description does not say when",
        ko: "설명에 사용 시점이 없음",
        ja: "説明に使う場面がありません",
        zh: "描述未说明何时使用",
    }
    say_when() {
        en: "Say when to use it (\"Use when …\")",
        ko: "언제 사용하는지 적으세요(\"…할 때 사용\")",
        ja: "いつ使うかを書いてください（「…のときに使用」）",
        zh: "说明何时使用（“当……时使用”）",
    }
    say_when_in_description() {
        en: "Say in the description when to use it (\"Use when …\")",
        ko: "설명에 언제 사용하는지 적으세요(\"…할 때 사용\")",
        ja: "説明にいつ使うかを書いてください（「…のときに使用」）",
        zh: "在描述中说明何时使用（“当……时使用”）",
    }
}

fn check(subject: &Subject) -> Verdict {
    let mut findings = Vec::new();
    for skill in subject.audited_skills() {
        if skill.frontmatter().get("when_to_use").is_none() && !has_trigger(skill) {
            findings.push(note(skill.at_field("description"), title(), say_when()));
        }
    }
    for agent in subject.audited_agents() {
        if !has_trigger(agent) {
            findings.push(note(agent.at_field("description"), title(), say_when_in_description()));
        }
    }
    findings.into_iter().collect()
}

fn has_trigger(file: &dyn MarkdownFile) -> bool {
    let Trigger(position) = file.facts().get();
    position.is_some()
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        clean(skill("a", "description: Ships. Use when a tag is pushed.", "")),
        clean(skill("a", "description: Ships.\nwhen_to_use: Tags", "")),
        clean(agent("a", "description: 배포할 때 사용", "")),
        faulty(
            skill("a", "description: Ships it.", "") + &agent("b", "description: Ships it.", ""),
            ["skills/a/SKILL.md:2", "agents/b.md:3"],
        ),
    ];
    verify(&RULE, examples);
}
