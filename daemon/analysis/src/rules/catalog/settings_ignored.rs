use super::file_unreadable;
use crate::load::settings::IgnoredSettings;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("settings-ignored"),
    title,
    class: Class::Silent,
    severity: Severity::Critical,
    effort: Effort::Small,
    what: "A settings file isn't strict JSON, or can't be read.",
    why: "Claude Code ignores all of it, permissions included.",
    remedy: "Remove comments and trailing commas.",
    yields_to: &[],
    facts: &[],
    check,
};

messages! {
    title() { en: "Settings are ignored", ko: "설정이 무시됨", ja: "設定が無視される", zh: "设置被忽略" }
    found() {
        en: "This is not strict JSON, so Claude Code ignores the whole file.",
        ko: "엄격한 JSON 형식이 아니어서 Claude Code가 파일 전체를 무시합니다.",
        ja: "厳密な JSON ではないため、Claude Code はファイル全体を無視します。",
        zh: "这不是严格的 JSON，因此 Claude Code 会忽略整个文件。",
    }
    make_strict() {
        en: "Remove comments and trailing commas.",
        ko: "주석과 후행 쉼표를 제거하세요.",
        ja: "コメントと末尾のカンマを削除してください。",
        zh: "删除注释和尾随逗号。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let finding = |settings: &IgnoredSettings| match settings.fault {
        Some(fault) => file_unreadable::finding(&settings.place.path, fault),
        None => Finding::new(settings.place.clone(), found(), make_strict()),
    };
    subject.loaded.settings.ignored.iter().map(finding).collect()
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let settings = |text| file(".claude/settings.json", text);
    let examples = [
        clean(settings("")),
        clean(settings(r#"{"unknown": [1, null]}"#)),
        faulty(settings("{\n  \"model\": \"opus\",\n}"), ["settings.json:3 This is not strict JSON"]),
        faulty(file(".claude/settings.local.json", "// mine\n{}"), ["settings.local.json:1"]),
        faulty(file(".claude/settings.json/inside", ""), ["settings.json:1 Nothing here is loaded"]),
    ];
    verify(&RULE, examples);
}
