//! The scored check of the share of tokens that is always on.

use super::balance::{Balance, SMALL_PROJECT_TOKENS, too_small};
use super::largest::at_project;
use crate::engine::limits::Limits;
use crate::rules::prelude::*;

const PERCENT: Limits = Limits { pass: 30, warn: 50 };

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("token-allocation"),
    title,
    class: Class::Check(8),
    severity: Severity::Info,
    effort: Effort::Large,
    what: "The share of the project's tokens that is always on. Up to 30% passes; over 50% fails. Not scored while always-on instructions are 2,000 tokens or less.",
    why: "Most of what a project knows is needed for few of its tasks.",
    remedy: "Move text about certain files into scoped rules, and reference text into documents.",
    applies: Applies::AT_LAUNCH,
    needs: &[Need::BodySizes],
    check,
};

messages! {
    title() { en: "Token allocation", ko: "토큰 배분", ja: "トークン配分", zh: "Token 分配" }
    reason(percent, limit) {
        en: "{percent}% of tokens are always on (limit {limit}%)",
        ko: "토큰의 {percent}%가 상시 로드됨 (한도 {limit}%)",
        ja: "トークンの {percent}% が常時読み込み（上限 {limit}%）",
        zh: "常驻 token 占 {percent}%（上限 {limit}%）",
    }
    found(percent, limit) {
        en: "{percent}% of the project's tokens are always on; the target is {limit}%.",
        ko: "프로젝트 토큰의 {percent}%가 상시 로드됩니다. 목표는 {limit}% 이하입니다.",
        ja: "プロジェクトのトークンの {percent}% が常時読み込まれます。目標は {limit}% 以下です。",
        zh: "项目中常驻 token 占 {percent}%，目标是不超过 {limit}%。",
    }
    move_about(tokens) {
        en: "Move about {tokens} tokens into scoped rules or documents.",
        ko: "약 {tokens}토큰을 범위를 지정한 규칙이나 별도 문서로 옮기세요.",
        ja: "約 {tokens} トークンを、適用範囲を絞ったルールか別の文書に移してください。",
        zh: "将约 {tokens} 个 token 移到限定范围的规则或单独的文档中。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let Some(balance) = Balance::measure(subject) else {
        return too_small();
    };
    let always = balance.instruction_tokens + balance.listing_tokens;
    let total = always + balance.ondemand_tokens;
    // The share is rounded to the nearest percent.
    let percent = (always * 100 + total / 2) / total;
    let outcome = PERCENT.outcome(percent);
    if outcome == Outcome::Pass {
        return Verdict::new(outcome, reason(percent, PERCENT.pass), []);
    }
    let excess = always.saturating_sub(total * PERCENT.pass / 100);
    // Once the project counts as small, nothing more needs to move.
    let to_move = excess.min(balance.instruction_tokens - SMALL_PROJECT_TOKENS);
    let finding = Finding::new(at_project(subject), found(percent, PERCENT.pass), move_about(to_move)).about_project();
    Verdict::new(outcome, reason(percent, PERCENT.pass), [finding])
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let always_on = |count| claude_md(&tokens(count)) + &rule_file("a", &scoped(&tokens(10_000 - count)));
    let examples = [
        not_applicable(claude_md(&tokens(2000))),
        clean(always_on(3049)),
        faulty(
            always_on(3050),
            ["CLAUDE.md:1 31% of the project's tokens are always on; the target is 30%. Move about 50 "],
        )
        .warns(),
        faulty(always_on(5049), ["CLAUDE.md:1 50%"]).warns(),
        faulty(always_on(5050), ["CLAUDE.md:1 51%"]),
    ];
    verify(&RULE, examples);
}
