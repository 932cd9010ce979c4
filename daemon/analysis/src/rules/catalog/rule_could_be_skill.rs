use super::rule_scope_ignored;
use crate::edit::moves::{self, Move};
use crate::rules::common::new_skill::{NewSkill, ONLY_WHEN_CALLED};
use crate::rules::prelude::*;

const WORTH_A_SKILL_TOKENS: usize = 300;

static TO_SKILL: FixKind = FixKind { name: "rule-to-skill", phase: Phase::IntoSkill, joined_title: None };

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("rule-could-be-skill"),
    title,
    class: Class::Advice,
    severity: Severity::Info,
    effort: Effort::Medium,
    what: "An always-on rule of 300 tokens or more is about an occasional task, such as a release, a migration or debugging.",
    why: "As a skill it would cost one line until that task comes up.",
    remedy: "Move it to `skills/<name>/SKILL.md`. `ctxc optimize --only rule-could-be-skill` offers to.",
    yields_to: &[Yield::InFile(&rule_scope_ignored::RULE)],
    facts: &[],
    check,
};

messages! {
    title() {
        en: "Rule could be a skill",
        ko: "스킬로 바꿀 수 있는 규칙",
        ja: "スキルにできるルール",
        zh: "规则可改为技能",
    }
    found(topic) {
        en: "This rule is always on, but is about an occasional task (\"{topic}\").",
        ko: "이 규칙은 상시 로드되지만 가끔 하는 작업(\"{topic}\")을 다룹니다.",
        ja: "このルールは常時読み込まれますが、たまに行う作業（「{topic}」）に関する内容です。",
        zh: "此规则始终加载，但针对的是偶尔执行的任务（“{topic}”）。",
    }
    turn_into_skill() {
        en: "Turn it into a skill.",
        ko: "스킬로 바꾸세요.",
        ja: "スキルにしてください。",
        zh: "将其改为技能。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let finding = |file: &Instruction| {
        let finding = Finding::new(file.at_all_lines(), found(occasional_topic(file)?), turn_into_skill());
        Some(finding.saves(Saving::File(subject.counted.count(file.doc.tokens))).with_fixes(offer(file)))
    };
    subject.rule_files().into_iter().filter_map(finding).collect()
}

fn occasional_topic(file: &Instruction) -> Option<String> {
    if !file.is_always_on() || file.doc.tokens.current < WORTH_A_SKILL_TOKENS {
        return None;
    }
    let label = format!("{} {}", file.path().file_stem()?, heading(file).unwrap_or_default()).to_lowercase();
    let topics = pattern!(
        r"\b(?:releas(?:es?|ing)|deploy(?:ment|ing)?|publishing|migrations?|troubleshooting|debugging|onboarding|setup|runbook|incidents?|changelog|pull[- ]requests?)\b",
        "|배포|릴리스|마이그레이션|디버깅|リリース|デプロイ|デバッグ|发布|部署|迁移|调试",
    );
    topics.find(&label).map(|topic| topic.as_str().to_owned())
}

fn heading(file: &Instruction) -> Option<&str> {
    Some(&file.doc.sections.iter().find(|section| section.level > 0)?.title)
}

fn offer(rule_file: &Instruction) -> Option<LazyFix> {
    let (file, heading) = (rule_file.file.clone(), heading(rule_file).map(str::to_owned));
    // Imports don't load from a skill, and a link would lead elsewhere from its new place.
    let has_imports = rule_file.doc.imports.iter().any(|import| import.looks_like_file);
    if has_imports || file.real != file.path || !rule_scope_ignored::is_plainly_always_on(rule_file) {
        return None;
    }
    Some(LazyFix::new(&TO_SKILL, move |editor| to_skill(editor, &file, heading.as_deref())))
}

fn to_skill(editor: &Editor, file: &Found, heading: Option<&str>) -> Option<Fix> {
    let skill = NewSkill::named_after(file.path.file_stem()?, editor)?;
    let moved = Move { from: file.real.clone(), to: skill.path.clone() };
    let edits = moves::edits(editor, &[&moved], |text| skill.holding(text, heading.unwrap_or(&skill.name)))?;
    let title = format!("Turn {} into the skill {}", editor.show(&file.path), skill.name);
    Some(Fix::new(&file.path, title, edits).doubt(ONLY_WHEN_CALLED))
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let description = "\"deploy: how this project does it. Use when the task involves deploy.\"";
    let examples = [
        clean(rule_file("deploy", &tokens(299))),
        clean(rule_file("style", &tokens(300))),
        clean(rule_file("deploy", &scoped(&tokens(300)))),
        faulty(rule_file("a", &format!("# 배포\n{}", tokens(300))), ["rules/a.md:1-2"]),
        faulty(
            rule_file("deploy", &tokens(300)),
            ["rules/deploy.md:1 This rule is always on, but is about an occasional task (\"deploy\")."],
        )
        .fixed(
            ".claude/skills/deploy/SKILL.md",
            format!("---\nname: deploy\ndescription: {description}\n---\n{}", tokens(300)),
        ),
    ];
    verify(&RULE, examples);
}
