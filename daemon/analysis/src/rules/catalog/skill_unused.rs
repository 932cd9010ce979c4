use crate::load::skills::Standing;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("skill-unused"),
    title,
    class: Class::Advice,
    severity: Severity::Info,
    effort: Effort::Small,
    what: "The project has a learning log (`.claude/learning-log.md`, `.json` or `.jsonl`) that never names a listed skill.",
    why: "The skill's description is sent with every request.",
    remedy: "Set `disable-model-invocation: true`, which keeps the skill and drops its line.",
    yields_to: &[],
    facts: &[],
    check,
};

messages! {
    title() {
        en: "Skill not referenced recently",
        ko: "최근에 참조되지 않은 스킬",
        ja: "最近参照されていないスキル",
        zh: "技能近期未被引用",
    }
    found(name) {
        en: "The learning log never names {name}.",
        ko: "학습 로그에 {name} 스킬이 한 번도 나오지 않습니다.",
        ja: "学習ログに {name} が一度も出てきません。",
        zh: "学习日志中从未提及 {name}。",
    }
    make_manual() {
        en: "Set `disable-model-invocation: true` to keep the skill and drop its listing line.",
        ko: "`disable-model-invocation: true`를 설정하면 스킬은 유지하면서 목록에서만 뺄 수 있습니다.",
        ja: "`disable-model-invocation: true` を設定すると、スキルを残したまま一覧から外せます。",
        zh: "设置 `disable-model-invocation: true`，即可保留技能并将其从列表中移除。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let log = subject.loaded.scratch.learning_log.as_ref().map_or("", |log| log.0.trim());
    let is_unused = |skill: &&Skill| {
        !log.is_empty() && skill.standing == Standing::Listed && skill.plugin.is_none() && !log.contains(&skill.name)
    };
    let finding = |skill: &Skill| {
        Finding::new(skill.at_start(), found(&skill.name), make_manual())
            .saves(Saving::File(subject.counted.count(skill.full_line.tokens)))
    };
    subject.skills().into_iter().filter(is_unused).map(finding).collect()
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let (ship, log) = (skill("ship", "description: A", ""), |text| file(".claude/learning-log.md", text));
    let examples = [
        clean(ship.clone()),
        clean(ship.clone() + &log(" \n")),
        clean(ship.clone() + &log("Used /ship.")),
        clean(skill("ship", "disable-model-invocation: true", "") + &log("Other.")),
        faulty(ship + &log("Other."), ["skills/ship/SKILL.md:1 The learning log never names ship."]),
    ];
    verify(&RULE, examples);
}
