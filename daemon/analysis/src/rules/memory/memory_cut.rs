//! Auto memory whose end doesn't load.

use ctxc_project::model::memory::Memory;
use ctxc_syntax::text::lines::Lines;

use super::fullness::Fullness;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("memory-cut"),
    title,
    class: Class::Silent,
    severity: Severity::Warning,
    effort: Effort::Medium,
    what: "`MEMORY.md` is over 200 lines or 25,000 characters.",
    why: "The rest doesn't load, and the newest notes tend to be last.",
    remedy: "Keep `MEMORY.md` as an index, and move detail into topic files beside it.",
    applies: Applies::AT_LAUNCH,
    needs: &[],
    check,
};

messages! {
    title() { en: "Memory is cut", ko: "메모리가 잘림", ja: "メモリが途中で切れる", zh: "记忆被截断" }
    found(line) {
        en: "Nothing from line {line} on loads.",
        ko: "{line}번째 줄부터는 로드되지 않습니다.",
        ja: "{line} 行目以降は読み込まれません。",
        zh: "从第 {line} 行起的内容都不会加载。",
    }
    pub keep_an_index() {
        en: "Keep MEMORY.md as an index, and move detail into topic files beside it.",
        ko: "MEMORY.md는 색인으로 두고, 세부 내용은 같은 폴더의 주제별 파일로 옮기세요.",
        ja: "MEMORY.md は索引にとどめ、詳細は同じフォルダーのトピック別ファイルに移してください。",
        zh: "将 MEMORY.md 用作索引，把细节移到同一文件夹下的主题文件中。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let Some(memory) = subject.memory() else {
        return Verdict::nothing_found();
    };
    match Fullness::measure(subject, memory) {
        Fullness::Cut { lost } => Verdict::from_iter([finding(memory, lost)]),
        Fullness::HasRoom | Fullness::NearLimit { .. } => Verdict::nothing_found(),
    }
}

pub(super) fn finding(memory: &Memory, lost: Lines) -> Finding {
    Finding::new(memory.at_lines(lost), found(lost.first), keep_an_index())
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        clean(memory(&lines(200))),
        clean(memory(&"가".repeat(25_000))),
        faulty(memory(&lines(202)), ["projects/-p/memory/MEMORY.md:201-202 Nothing from line 201 on loads."]),
        faulty(memory(&"가".repeat(25_001)), ["projects/-p/memory/MEMORY.md:1 "]),
    ];
    verify(&RULE, examples);
}
