//! An instruction file that a deny rule keeps from loading.

use ctxc_project::model::instruction::Skip;

use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("instructions-denied"),
    title,
    class: Class::Silent,
    severity: Severity::Critical,
    effort: Effort::Small,
    what: "A `Read(…)` rule in `permissions.deny` matches a `CLAUDE.md`, a rule file or an import.",
    why: "Claude Code leaves the file out. `Read(**/*secret*)` is meant for keys, but also drops `rules/secrets.md`.",
    remedy: "Rename the file, or narrow the deny rule. To leave a file out on purpose, use `claudeMdExcludes`.",
    applies: Applies::IN_EVERY_FOLDER,
    needs: &[],
    check,
};

messages! {
    title() {
        en: "A deny rule drops instructions",
        ko: "거부 규칙이 지침을 제외함",
        ja: "拒否ルールで指示が除外される",
        zh: "拒绝规则导致指令被丢弃",
    }
    found(setting) {
        en: "This file does not load: the deny rule at {setting} forbids reading it.",
        ko: "{setting}의 거부 규칙이 읽기를 금지하여 이 파일이 로드되지 않습니다.",
        ja: "{setting} の拒否ルールで読み取りが禁止されているため、このファイルは読み込まれません。",
        zh: "此文件不会加载：{setting} 处的拒绝规则禁止读取它。",
    }
    rename_or_narrow() {
        en: "Rename the file, or narrow the rule.",
        ko: "파일 이름을 바꾸거나 규칙의 범위를 좁히세요.",
        ja: "ファイル名を変えるか、ルールの範囲を狭めてください。",
        zh: "重命名该文件，或缩小规则的范围。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let mut findings = Vec::new();
    for skipped in subject.skipped_instructions().filter(|skipped| skipped.why == Skip::Denied) {
        let Some(deny_rule) = skipped.setting.clone() else { continue };
        let message = found(format!("{}:{}", subject.show(&deny_rule.path), deny_rule.lines.first));
        findings
            .push(Finding::new(Place::start_of(&skipped.file.path), message, rename_or_narrow()).related(deny_rule));
    }
    Verdict::from_iter(findings)
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let denying = |rule: &str| {
        let settings = format!("{{\"permissions\": {{\"deny\": [\"Bash\",\n\"{rule}\"]}}}}");
        rule_file("secrets", "A")
            + &file("/home/.claude/rules/secrets.md", "A")
            + &file(".claude/settings.json", &settings)
    };
    let dropped = "rules/secrets.md:1 This file does not load: the deny rule at .claude/settings.json:2";
    let examples = [
        clean(denying("Read(./secrets/**)")),
        clean(denying("Edit(**/*secret*)")),
        clean(denying("Read(/p/.claude/**)")),
        faulty(denying("Read(**/*secret*)"), [dropped]),
        faulty(denying("Read(./rules/**)"), [dropped]),
        faulty(denying("Read(//p/.claude/**)"), [dropped]),
        faulty(denying("Read"), [dropped]),
    ];
    verify(&RULE, examples);
}
