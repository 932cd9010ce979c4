//! An agent's `skills` names a skill that doesn't exist.

use super::skill_names::SkillNames;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("agent-skills"),
    title,
    class: Class::Check(17),
    severity: Severity::Warning,
    effort: Effort::Small,
    what: "Every name in an agent's `skills` is a skill in some scope.",
    why: "The agent starts without the knowledge that it was meant to have.",
    remedy: "Correct the name. If the skill lives outside the repository, list it under `external` in `.ctxc.toml`.",
    applies: Applies::AT_LAUNCH.and_after_each_edit(),
    needs: &[],
    check,
};

messages! {
    title() {
        en: "Agent skill references",
        ko: "에이전트의 스킬 참조",
        ja: "エージェントのスキル参照",
        zh: "智能体的技能引用",
    }
    found(name) {
        en: "There is no skill {name} to preload.",
        ko: "미리 로드할 {name} 스킬이 없습니다.",
        ja: "事前に読み込むスキル {name} が存在しません。",
        zh: "要预加载的技能 {name} 不存在。",
    }
}

fn check(subject: &Subject) -> Verdict {
    SkillNames::new(subject).check_preloads(&subject.agents(), |name| found(name)).verdict()
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let wanting = |names: &str| agent("a", &format!("skills: [{names}]"), "") + &skill("release", "description: A", "");
    let examples = [
        not_applicable(agent("a", "description: A", "")),
        clean(wanting("release, mine") + &file("/home/.claude/skills/mine/SKILL.md", "Mine.")),
        clean(wanting("kit:ship") + &file(".ctxc.toml", "external = [\"kit:*\"]")),
        faulty(wanting("releese"), ["agents/a.md:3 There is no skill releese to preload. Did you mean release?"]),
        faulty(wanting("replace"), ["agents/a.md:3 There is no skill replace to preload. Add it"]),
    ];
    verify(&RULE, examples);
}
