//! Auto memory that will soon be cut.

use super::fullness::Fullness;
use super::memory_cut::keep_an_index;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("memory-near-limit"),
    title,
    class: Class::Silent,
    severity: Severity::Info,
    effort: Effort::Medium,
    what: "`MEMORY.md` has reached 90% of 200 lines or of 25,000 characters.",
    why: "Notes added from now on may not load.",
    remedy: "Move detail into topic files beside it.",
    applies: Applies::AT_LAUNCH,
    needs: &[],
    check,
};

messages! {
    title() {
        en: "Memory is nearly full",
        ko: "메모리가 거의 가득 참",
        ja: "メモリが上限に近い",
        zh: "记忆接近上限",
    }
    found(percent) {
        en: "MEMORY.md is at {percent}% of what loads.",
        ko: "MEMORY.md가 로드 한도의 {percent}%에 도달했습니다.",
        ja: "MEMORY.md は読み込み上限の {percent}% に達しています。",
        zh: "MEMORY.md 已达到加载上限的 {percent}%。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let Some(memory) = subject.memory() else {
        return Verdict::nothing_found();
    };
    let Fullness::NearLimit { percent } = Fullness::measure(subject, memory) else {
        return Verdict::nothing_found();
    };
    Verdict::from_iter([Finding::new(memory.at_all_lines(), found(percent), keep_an_index())])
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        clean(memory(&lines(179))),
        clean(memory(&"x".repeat(22_499))),
        clean(memory(&lines(201))),
        faulty(memory(&lines(180)), ["projects/-p/memory/MEMORY.md:1-180 MEMORY.md is at 90% of what loads."]),
        faulty(memory(&"x".repeat(22_500)), ["projects/-p/memory/MEMORY.md:1 "]),
    ];
    verify(&RULE, examples);
}
