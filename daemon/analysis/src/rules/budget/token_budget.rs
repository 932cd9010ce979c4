//! Always-on tokens beyond the budget that the project has set itself.

use ctxc_proto::context::Load;
use ctxc_proto::entry::Kind;

use super::largest::{LargestFile, at_project};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("token-budget"),
    title,
    class: Class::Advice,
    severity: Severity::Warning,
    effort: Effort::Large,
    what: "Always-on tokens exceed `budget.max_tokens` in `.ctxc.toml`.",
    why: "`ctxc check` fails when the project's own files exceed it.",
    remedy: "`ctxc optimize --target TOKENS` plans the moves that get there. Or raise the budget.",
    applies: Applies::AT_LAUNCH,
    needs: &[],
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
    trim_listings(tokens) {
        en: "The listings of skills and agents take {tokens} tokens. `ctxc context` shows the longest lines.",
        ko: "스킬과 에이전트 목록이 {tokens}토큰을 차지합니다. `ctxc context`에서 가장 긴 줄을 확인하세요.",
        ja: "スキルとエージェントの一覧が {tokens} トークンを占めます。長い行は `ctxc context` で確認できます。",
        zh: "技能和智能体列表占 {tokens} 个 token。`ctxc context` 会显示最长的行。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let Some(limit) = subject.policy.budget.max_tokens else {
        return Verdict::nothing_found();
    };
    let tokens = subject.counted.total(Load::Always);
    if tokens <= limit {
        return Verdict::nothing_found();
    }
    let message = found(tokens, limit);
    let listed = listing_tokens(subject);
    let always_on = subject.editable_instructions().filter(|file| file.is_always_on());
    // The advice is about the listings if they take over half, and otherwise about the largest file.
    let finding = match LargestFile::among(always_on) {
        Some(largest) if listed * 2 <= tokens => {
            Finding::new(largest.file.at_start(), message, largest.advice(subject))
        }
        _ => Finding::new(at_project(subject), message, trim_listings(listed)),
    };
    Verdict::from_iter([finding.about_project()])
}

fn listing_tokens(subject: &Subject) -> usize {
    let entries = subject.counted.entries_that_load(Load::Always);
    let listed = entries.filter(|entry| matches!(entry.kind, Kind::Skill | Kind::Command | Kind::Agent));
    listed.map(|entry| subject.counted.count(entry.tokens)).sum()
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
        faulty(
            claude_md("A") + &skill("a", &format!("description: {}", tokens(30)), "") + &budget,
            [
                "CLAUDE.md:1 34 tokens are always on; the project's budget is 20. The listings of skills and agents take 33",
            ],
        ),
    ];
    verify(&RULE, examples);
}
