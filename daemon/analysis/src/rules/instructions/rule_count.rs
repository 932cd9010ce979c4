//! The scored check of the number of always-on rule files.

use crate::engine::limits::Limits;
use crate::engine::nothing::no_rule_files;
use crate::rules::prelude::*;

const FILES: Limits = Limits { pass: 15, warn: 20 };

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("rule-count"),
    title,
    class: Class::Check(4),
    severity: Severity::Warning,
    effort: Effort::Medium,
    what: "The number of always-on rules. Up to 15 pass; over 20 fail. Scoped rules don't count.",
    why: "Many rules that all apply at once are hard to keep free of contradictions.",
    remedy: "Give rules about certain files a `paths` field, and merge related ones.",
    applies: Applies::AT_LAUNCH,
    needs: &[],
    check,
};

messages! {
    title() { en: "Number of rules", ko: "규칙 수", ja: "ルール数", zh: "规则数量" }
    reason(count, limit) {
        en: "always-on rules: {count} (limit {limit})",
        ko: "상시 로드 규칙: {count}개 (한도 {limit})",
        ja: "常時読み込みルール: {count} 件（上限 {limit}）",
        zh: "常驻规则：{count} 条（上限 {limit}）",
    }
    found(count, limit) {
        en: "{count} rules are always on; the target is {limit}.",
        ko: "규칙 {count}개가 상시 로드됩니다. 목표는 {limit}개 이하입니다.",
        ja: "{count} 件のルールが常時読み込まれます。目標は {limit} 件以下です。",
        zh: "有 {count} 条常驻规则，目标是不超过 {limit} 条。",
    }
    scope_or_merge() {
        en: "Give rules about certain files a `paths` field, and merge related ones.",
        ko: "특정 파일에 관한 규칙에는 `paths` 필드를 추가하고, 관련된 규칙은 합치세요.",
        ja: "特定のファイル向けのルールには `paths` フィールドを付け、関連するルールは統合してください。",
        zh: "为针对特定文件的规则添加 `paths` 字段，并合并相关规则。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let files = subject.rule_files();
    if files.is_empty() {
        return Verdict::not_applicable(no_rule_files());
    }
    let always_on: Vec<_> = files.into_iter().filter(|file| file.is_always_on()).collect();
    let count = always_on.len();
    if count <= FILES.pass {
        return Verdict::new(Outcome::Pass, reason(count, FILES.pass), []);
    }
    let finding = Finding::new(always_on[0].at_start(), found(count, FILES.pass), scope_or_merge()).about_project();
    Verdict::new(FILES.outcome(count), reason(count, FILES.pass), [finding])
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        not_applicable(claude_md("Text.")),
        clean(rule_files(15, "Text.")),
        clean(rule_files(21, &scoped("Text."))),
        faulty(rule_files(16, "Text."), ["rules/r0.md:1 16 rules are always on; the target is 15."]).warns(),
        faulty(rule_files(20, "Text."), ["rules/r0.md:1"]).warns(),
        faulty(rule_files(21, "Text."), ["rules/r0.md:1"]),
    ];
    verify(&RULE, examples);
}
