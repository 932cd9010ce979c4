use ctxc_proto::context::Load;

use super::always_on_tokens::start_with_the_largest;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("token-budget"),
    title,
    class: Class::Advice,
    severity: Severity::Warning,
    effort: Effort::Large,
    what: "Always-on tokens exceed `budget.max_tokens` in `.ctxc.toml`.",
    why: "`ctxc check` fails when the project's own files exceed it.",
    remedy: "Trim what `ctxc context` shows as largest, or raise the budget.",
    yields_to: &[],
    facts: &[],
    check,
};

messages! {
    title() { en: "Token budget", ko: "토큰 예산", ja: "トークン予算", zh: "Token 预算" }
    found(tokens, limit) {
        en: "{tokens} tokens are always on; the project's budget is {limit}.",
        ko: "{tokens}토큰이 상시 로드됩니다. 프로젝트 예산은 {limit}토큰입니다.",
        ja: "{tokens} トークンが常時読み込まれます。プロジェクトの予算は {limit} トークンです。",
        zh: "常驻 token 有 {tokens} 个，项目预算为 {limit} 个。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let tokens = subject.counted.total(Load::Always);
    let finding = |limit| {
        Finding::new(subject.at_project(), found(tokens, limit), start_with_the_largest())
            .saves(Saving::Anywhere(tokens - limit))
    };
    Verdict::from_iter(subject.policy.budget.max_tokens.filter(|&limit| tokens > limit).map(finding))
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let budget = file(".ctxc.toml", "budget.max_tokens = 20");
    let own = file("/home/.claude/CLAUDE.md", &tokens(1));
    let examples = [
        clean(claude_md(&tokens(50_000))),
        clean(claude_md(&tokens(20)) + &budget),
        faulty(
            claude_md(&tokens(20)) + &own + &budget,
            ["CLAUDE.md:1 21 tokens are always on; the project's budget is 20."],
        ),
    ];
    verify(&RULE, examples);
}
