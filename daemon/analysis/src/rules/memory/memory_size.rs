//! The scored check that all of auto memory loads.

use super::fullness::Fullness;
use super::memory_cut;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("memory-size"),
    title,
    class: Class::Check(21),
    severity: Severity::Warning,
    effort: Effort::Medium,
    what: "`MEMORY.md` is within 200 lines and 25,000 characters, or absent.",
    why: "Claude Code loads no more than that.",
    remedy: "Keep `MEMORY.md` as an index, and move detail into topic files beside it.",
    applies: Applies::AT_LAUNCH.unless(&[Yield::InFile(&memory_cut::RULE)]),
    needs: &[],
    check,
};

messages! {
    title() { en: "Auto memory size", ko: "자동 메모리 크기", ja: "自動メモリのサイズ", zh: "自动记忆大小" }
    reason(lines, line_limit, characters, character_limit) {
        en: "{lines} of {line_limit} lines, {characters} of {character_limit} characters",
        ko: "{line_limit}줄 중 {lines}줄, {character_limit}자 중 {characters}자",
        ja: "{line_limit} 行中 {lines} 行、{character_limit} 文字中 {characters} 文字",
        zh: "{lines}/{line_limit} 行，{characters}/{character_limit} 个字符",
    }
    absent() { en: "no auto memory", ko: "자동 메모리 없음", ja: "自動メモリなし", zh: "没有自动记忆" }
}

fn check(subject: &Subject) -> Verdict {
    let Some(memory) = subject.memory() else {
        return Verdict::new(Outcome::Pass, absent(), []);
    };
    let limits = &subject.loaded.claude.memory;
    let reason = reason(memory.doc.loaded_lines, limits.max_lines, memory.characters, limits.max_characters);
    match Fullness::measure(subject, memory) {
        Fullness::Cut { lost } => Verdict::new(Outcome::Warn, reason, [memory_cut::finding(memory, lost)]),
        Fullness::HasRoom | Fullness::NearLimit { .. } => Verdict::new(Outcome::Pass, reason, []),
    }
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        clean(claude_md("Text.")),
        clean(memory(&lines(200))),
        faulty(memory(&lines(201)), ["projects/-p/memory/MEMORY.md:201 "]).warns(),
    ];
    verify(&RULE, examples);
}
