//! The scored check of descriptions that the listing cuts, which `description-cut` finds.

use crate::engine::each::each_skill;
use crate::rules::dispatch::description_cut;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("skill-description-length"),
    title,
    class: Class::Check(16),
    severity: Severity::Warning,
    effort: Effort::Small,
    what: "`description` and `when_to_use` together have at most 1,536 characters, or the `skillListingMaxDescChars` of the project's shared settings.",
    why: "The listing cuts the rest.",
    remedy: "Say what the skill does and when to use it, and move the rest into its body.",
    applies: Applies::IN_EVERY_FOLDER.unless(&[Yield::InFile(&description_cut::RULE)]),
    needs: &[],
    check,
};

messages! {
    title() { en: "Skill description length", ko: "스킬 설명 길이", ja: "スキルの説明の長さ", zh: "技能描述长度" }
    reason(limit, bad, all) {
        en: "over {limit} characters in {bad} of {all}",
        ko: "{all}개 중 {bad}개가 {limit}자 초과",
        ja: "{all} 件中 {bad} 件が {limit} 文字超",
        zh: "{all} 个中有 {bad} 个超过 {limit} 个字符",
    }
}

fn check(subject: &Subject) -> Verdict {
    // Personal settings must not move the score.
    let cap = subject.loaded.shared_description_cap;
    each_skill(subject, Outcome::Warn, |bad, all| reason(cap, bad, all), |skill| description_cut::over_cap(skill, cap))
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    /// The listing shows the description and then ` - now`, which together have `length` characters.
    fn listed_with(length: usize) -> String {
        skill("a", &format!("description: {}\nwhen_to_use: now", "가".repeat(length - " - now".len())), "")
    }

    let with_list = skill("a", &format!("description: {}\nwhen_to_use: [now, soon]", "a".repeat(1530)), "");

    let examples = [
        not_applicable(claude_md("Text.")),
        clean(listed_with(1536)),
        clean(listed_with(2000) + &file(".claude/settings.json", r#"{"skillListingMaxDescChars": 2000}"#)),
        faulty(listed_with(1537), ["skills/a/SKILL.md:2 The description has 1,537 characters"]).warns(),
        faulty(with_list, ["skills/a/SKILL.md:2 The description has 1,541 characters"]).warns(),
    ];
    verify(&RULE, examples);
}
