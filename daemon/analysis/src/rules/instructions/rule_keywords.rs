//! The scored check that some rule file words an order firmly.

use crate::engine::nothing::no_rule_files;
use crate::prose::firm_words::has_firm_words;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("rule-keywords"),
    title,
    class: Class::Convention(19),
    severity: Severity::Info,
    effort: Effort::Small,
    what: "Some rule uses must, should, never or always, or their Korean, Japanese or Chinese equivalents.",
    why: "The model can't tell an order from a remark unless the wording does.",
    remedy: "Word what is binding with MUST or NEVER, and what is preferred with SHOULD.",
    applies: Applies::AT_LAUNCH,
    needs: &[Need::fact::<HasFirmWords>()],
    check,
};

messages! {
    title() {
        en: "Rule enforcement keywords",
        ko: "규칙 강제 키워드",
        ja: "ルールの強制キーワード",
        zh: "规则强制性关键词",
    }
    reason(count, all) {
        en: "{count} of {all} rules use must, should, never or always",
        ko: "규칙 {all}개 중 {count}개가 반드시, 금지, 절대, 항상 등을 사용함",
        ja: "ルール {all} 件中 {count} 件が「必ず」「禁止」「べき」「常に」などを使用",
        zh: "{all} 条规则中有 {count} 条使用“必须”“禁止”“应该”“始终”等词",
    }
    found() {
        en: "No rule says must, should, never or always.",
        ko: "반드시, 금지, 절대, 항상 같은 표현을 쓰는 규칙이 없습니다.",
        ja: "「必ず」「禁止」「べき」「常に」などを使っているルールがありません。",
        zh: "没有规则使用“必须”“禁止”“应该”“始终”等词。",
    }
    word_firmly() {
        en: "Word what is binding with MUST or NEVER.",
        ko: "꼭 지켜야 할 내용은 \"반드시\" 또는 \"금지\"로 표현하세요.",
        ja: "厳守すべき内容は「必ず」や「禁止」を使って書いてください。",
        zh: "用“必须”或“禁止”表述强制要求。",
    }
}

#[derive(Serialize, Deserialize)]
struct HasFirmWords(bool);

impl Fact for HasFirmWords {
    const KINDS: &[ReadAs] = &[ReadAs::Instructions];

    fn read(prose: &Prose) -> Self {
        Self(has_firm_words(&prose.sent))
    }
}

fn check(subject: &Subject) -> Verdict {
    let files = subject.rule_files();
    let Some(first) = files.first() else {
        return Verdict::not_applicable(no_rule_files());
    };
    let firm = files.iter().filter(|file| file.facts().get::<HasFirmWords>().0).count();
    if firm > 0 {
        return Verdict::new(Outcome::Pass, reason(firm, files.len()), []);
    }
    let finding = Finding::new(first.at_all_lines(), found(), word_firmly()).about_project();
    Verdict::new(Outcome::Fail, reason(firm, files.len()), [finding])
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        not_applicable(claude_md("Tabs are nice.")),
        clean(rule_files(2, "Tabs are nice.") + &rule_file("z", "NEVER push.")),
        clean(rule_file("a", "必ずテストを書く。")),
        faulty(rule_file("a", "Mustard is nice.\n\n<!-- must -->"), ["rules/a.md:1-3 No rule says must"]),
    ];
    verify(&RULE, examples);
}
