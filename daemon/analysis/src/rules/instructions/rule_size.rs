//! The scored check of the length of each rule file.

use crate::engine::limits::Limits;
use crate::engine::nothing::no_rule_files;
use crate::rules::prelude::*;

const LINES: Limits = Limits { pass: 100, warn: 150 };
/// Up to this length, a file that is over the target is only noted.
const NOTED_LINES: usize = 250;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("rule-size"),
    title,
    class: Class::Check(3),
    severity: Severity::Warning,
    effort: Effort::Medium,
    what: "Loaded lines of each rule, scoped or not. Up to 100 pass; over 150 fail. Up to 250 lines, and in a scoped rule, it is only noted.",
    why: "All of it is sent whenever the rule is, examples and background too.",
    remedy: "Move its sections of examples and background into a document that it names. For an always-on rule, `ctxc move RULE#Heading --document FILE` does that.",
    applies: Applies::IN_EVERY_FOLDER,
    needs: &[],
    check,
};

messages! {
    title() { en: "Rule size", ko: "규칙 크기", ja: "ルールのサイズ", zh: "规则大小" }
    found(lines, limit) {
        en: "This rule has {lines} lines; the target is {limit}.",
        ko: "이 규칙은 {lines}줄입니다. 목표는 {limit}줄 이하입니다.",
        ja: "このルールは {lines} 行あります。目標は {limit} 行以下です。",
        zh: "此规则有 {lines} 行，目标是不超过 {limit} 行。",
    }
    move_examples() {
        en: "Keep the orders, and move long examples into a document.",
        ko: "지시 사항만 남기고 긴 예시는 별도 문서로 옮기세요.",
        ja: "指示だけを残し、長い例は別の文書に移してください。",
        zh: "只保留指令，将较长的示例移到单独的文档中。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let verdict = LINES.judge_lengths(subject, &subject.rule_files(), |file| file.doc.loaded_lines, finding);
    verdict.unwrap_or_else(|| Verdict::not_applicable(no_rule_files()))
}

fn finding(file: &Instruction) -> Finding {
    let lines = file.doc.loaded_lines;
    let place = file.at_lines(file.doc.beyond(LINES.pass));
    Finding::new(place, found(lines, LINES.pass), move_examples())
        .only_noted_if(lines <= NOTED_LINES || !file.is_always_on())
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        not_applicable(claude_md(&lines(151))),
        clean(rule_file("a", &scoped(&lines(100)))),
        faulty(rule_file("a", &scoped(&lines(101))), ["rules/a.md:104 This rule has 101 lines; the target is 100."])
            .warns(),
        faulty(rule_file("a", &lines(150)), ["rules/a.md:101-150"]).warns(),
        faulty(rule_file("a", &lines(151)), ["rules/a.md:101-151"]).rated(Severity::Info),
        faulty(rule_file("a", &lines(251)), ["rules/a.md:101-251"]).rated(Severity::Warning),
        faulty(rule_file("a", &scoped(&lines(251))), ["rules/a.md:104"]).rated(Severity::Info),
    ];
    verify(&RULE, examples);
}
