//! An always-on rule file about an occasional task, and the fix that turns it into a skill.

use ctxc_common::project::CLAUDE_DIR;
use ctxc_project::model::skill::SKILL_FILE;
use ctxc_syntax::frontmatter::edit::{scalar, with_field};
use ctxc_syntax::tokens;

use super::rule_scope_ignored;
use crate::fix::markdown::titles::short_slug;
use crate::fix::moves::files::{self, FileMove};
use crate::prose::headings::occasional_task;
use crate::prose::orders::words::is_binding;
use crate::rules::prelude::*;

const WORTH_A_SKILL_TOKENS: usize = 300;
/// What a skill's line in the listing is taken to cost while its description is yet to be written.
const USUAL_LINE_TOKENS: usize = 40;

static TO_SKILL: FixKind = FixKind { name: "rule-to-skill", phase: Phase::ById, joined_title: None };

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("rule-could-be-skill"),
    title,
    class: Class::Advice,
    severity: Severity::Info,
    effort: Effort::Medium,
    what: "An always-on rule of 300 tokens or more is about an occasional task, such as a release, a migration or debugging. It has no must, never or always, since a skill may go uncalled.",
    why: "As a skill it would cost one line until that task comes up.",
    remedy: "Move it to `skills/<name>/SKILL.md`, with a description that says when it is needed. `ctxc optimize` offers to if the rule has a `description`, and the plugin's `/ctxc:optimize` writes one.",
    applies: Applies::AT_LAUNCH.unless(&[Yield::InFile(&rule_scope_ignored::RULE)]),
    needs: &[],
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
        en: "Turn it into a skill, with a description that says when it is needed.",
        ko: "언제 필요한지 알려 주는 설명을 붙여 스킬로 바꾸세요.",
        ja: "いつ必要かを示す説明を付けて、スキルにしてください。",
        zh: "将其改为技能，并在描述中说明何时需要。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let mut findings = Vec::new();
    for file in subject.rule_files() {
        let Some(topic) = occasional_topic(file) else { continue };
        let line_tokens = file.frontmatter().scalar("description").map_or(USUAL_LINE_TOKENS, tokens::count);
        let saved = subject.counted.count(file.doc.tokens).saturating_sub(line_tokens);
        let finding = Finding::new(file.at_all_lines(), found(topic), turn_into_skill());
        findings.push(finding.saves(Saving::File(saved)).with_fixes(offer(file)));
    }
    Verdict::from_iter(findings)
}

/// Returns the occasional task in the name or title of a large always-on rule file that has no binding order.
fn occasional_topic(file: &Instruction) -> Option<String> {
    if file.doc.tokens.current < WORTH_A_SKILL_TOKENS || !rule_scope_ignored::is_plainly_always_on(file) {
        return None;
    }
    let title = match file.doc.sections.iter().find(|section| section.level > 0) {
        Some(first) if first.level == 1 => first.title.as_str(),
        _ => "",
    };
    let name_and_title = format!("{}\n{title}", file.path().file_stem()?).to_lowercase();
    let task = occasional_task(&name_and_title)?;
    if is_binding(&file.doc.text) { None } else { Some(task.to_owned()) }
}

fn offer(rule_file: &Instruction) -> Option<LazyFix> {
    // Claude decides by the description whether to read a skill, so only the author's own will do.
    let has_description = rule_file.frontmatter().scalar("description").is_some();
    // Imports don't load from a skill, and a symbolic link would lead elsewhere from its new place.
    let can_move = !rule_file.doc.imports_a_file() && rule_file.file.real == rule_file.file.path;
    if !has_description || !can_move {
        return None;
    }
    let file = rule_file.file.clone();
    Some(LazyFix::new(&TO_SKILL, move |editor| to_skill(editor, &file)))
}

fn to_skill(editor: &Editor, file: &Found) -> Option<Fix> {
    let name = short_slug(file.path.file_stem()?)?;
    if editor.has_skill(&name) {
        return None;
    }
    let to = editor.loaded.site.dir.real.join(CLAUDE_DIR).join("skills").join(&name).join(SKILL_FILE);
    let moved = FileMove { from: file.real.clone(), to };
    let edits = files::edits(editor, &[&moved], |text| with_field(text, "name", &scalar(&name)))?;
    let title = format!("Turn {} into the skill {name}", editor.show(&file.path));
    Some(Fix::new(&file.path, title, edits).doubt("The text will load only when the skill is called."))
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let with = |fields: &str| format!("---\ndescription: Use when shipping to staging\n{fields}---\n{}", tokens(300));
    let examples = [
        clean(rule_file("deploy", &tokens(299))),
        clean(rule_file("deploy", &format!("Never push to main. {}", tokens(300)))),
        clean(rule_file("style", &tokens(300))),
        clean(rule_file("deploy", &scoped(&tokens(300)))),
        faulty(rule_file("a", &format!("# 배포\n{}", tokens(300))), ["rules/a.md:1-2"]),
        faulty(
            rule_file("deploy", &tokens(300)),
            ["rules/deploy.md:1 This rule is always on, but is about an occasional task (\"deploy\")."],
        ),
        faulty(rule_file("deploy", &with("")), ["rules/deploy.md:1-4"])
            .fixed(".claude/skills/deploy/SKILL.md", with("name: deploy\n")),
    ];
    verify(&RULE, examples);
}
