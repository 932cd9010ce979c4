//! The scored check of the tokens in always-on instructions. It also carries the offers that save always-on tokens.

mod agent_examples;

use ctxc_project::model::skill::SkillStatus;
use ctxc_proto::entry::{Kind, Scope};

use super::largest::LargestFile;
use crate::engine::limits::Limits;
use crate::fix::listing_room::name_only;
use crate::fix::moves::offered::{folder_offer, section_offers};
use crate::prose::orders::imports::OrderedImports;
use crate::rules::instructions::launch::is_shared_at_launch;
use crate::rules::prelude::*;

const TOKENS: Limits = Limits { pass: 8000, warn: 12_000 };
/// While the project's skills take less of the listing than this, their descriptions aren't worth giving up.
const LONG_LISTING_TOKENS: usize = 2000;
/// A shorter description than this isn't worth giving up.
const LONG_DESCRIPTION_TOKENS: usize = 40;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("always-on-tokens"),
    title,
    class: Class::Check(2),
    severity: Severity::Warning,
    effort: Effort::Large,
    what: "Tokens of the project's `CLAUDE.md` files, their imports and its always-on rules. Up to 8,000 pass; over 12,000 fail.",
    why: "They fill the window before any work starts, and again in every subagent.",
    remedy: "Move what only some files need to where it loads with them, and reference text into documents. `ctxc optimize` offers the moves that the text itself gives evidence for, and `ctxc move` makes any that you pick from `ctxc context --sections`.",
    applies: Applies::AT_LAUNCH,
    needs: &[Need::fact::<OrderedImports>()],
    check,
};

messages! {
    title() { en: "Always-on tokens", ko: "상시 로드 토큰", ja: "常時読み込みトークン", zh: "常驻 token" }
    reason(tokens, limit) {
        en: "{tokens} tokens of instructions (limit {limit})",
        ko: "지침 {tokens}토큰 (한도 {limit})",
        ja: "指示 {tokens} トークン（上限 {limit}）",
        zh: "指令占 {tokens} 个 token（上限 {limit}）",
    }
    found(tokens, limit) {
        en: "The project's instructions take {tokens} tokens in every request; the target is {limit}.",
        ko: "프로젝트 지침이 요청마다 {tokens}토큰을 차지합니다. 목표는 {limit}토큰 이하입니다.",
        ja: "プロジェクトの指示がリクエストごとに {tokens} トークンを消費します。目標は {limit} トークン以下です。",
        zh: "项目指令在每次请求中占用 {tokens} 个 token，目标是不超过 {limit} 个。",
    }
    no_instructions() {
        en: "no instruction files",
        ko: "지침 파일 없음",
        ja: "指示ファイルなし",
        zh: "没有指令文件",
    }
}

fn check(subject: &Subject) -> Verdict {
    if subject.instructions().next().is_none() {
        return Verdict::not_applicable(no_instructions()).with_fixes(listing_offers(subject));
    }
    let tokens: usize = subject.always_on().map(|file| file.doc.tokens.current).sum();
    let outcome = TOKENS.outcome(tokens);
    let finding = if outcome == Outcome::Pass { None } else { finding(subject, tokens) };
    // The offers save tokens whether or not the check passes.
    Verdict::new(outcome, reason(tokens, TOKENS.pass), finding)
        .with_fixes(move_offers(subject))
        .with_fixes(listing_offers(subject))
}

fn finding(subject: &Subject, tokens: usize) -> Option<Finding> {
    let largest = LargestFile::among(subject.always_on())?;
    Some(Finding::new(largest.file.at_start(), found(tokens, TOKENS.pass), largest.advice(subject)).about_project())
}

/// Offers to move sections and imported files out of the launch.
fn move_offers(subject: &Subject) -> Vec<LazyFix> {
    let mut offers = Vec::new();
    for file in subject.always_on().filter(|file| is_shared_at_launch(file, subject)) {
        offers.extend(section_offers(file));
        offers.extend(folder_offer(file));
    }
    offers
}

/// Offers to shorten the listings of skills and agents.
fn listing_offers(subject: &Subject) -> Vec<LazyFix> {
    let mut offers = name_only_offers(subject);
    offers.extend(subject.editable_agents().filter_map(agent_examples::offer));
    offers
}

/// Offers to list by name alone the skills that seem to be typed, and so depend least on their description.
fn name_only_offers(subject: &Subject) -> Vec<LazyFix> {
    // A listing that is over its budget has a finding of its own, with its own offers.
    if subject.counted.listing.is_over_budget() {
        return Vec::new();
    }
    let listed: Vec<_> = subject.editable_skills().filter(|skill| is_listed_by_project(skill)).collect();
    let listing_tokens: usize = listed.iter().map(|skill| skill.full_line.tokens.current).sum();
    if listing_tokens < LONG_LISTING_TOKENS {
        return Vec::new();
    }
    let mut offers = Vec::new();
    for skill in listed {
        let seems_typed = skill.kind == Kind::Command || skill.frontmatter().get("argument-hint").is_some();
        let is_long = skill.full_line.tokens.current >= skill.name_line.tokens.current + LONG_DESCRIPTION_TOKENS;
        if seems_typed && is_long {
            offers.push(name_only(skill));
        }
    }
    offers
}

fn is_listed_by_project(skill: &Skill) -> bool {
    skill.scope == Scope::Project && skill.plugin.is_none() && skill.status == SkillStatus::Listed
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let sources = ["api/a.rs", "api/b.rs", "api/c.rs", "web/a.ts", "web/b.ts"].map(|path| file(path, "")).concat();
    let about_api = format!("## API (`api/`)\n{}\n\nNever log a body.\n", tokens(300));
    let with_api = claude_md(&format!("# Shop\n## Start\nText.\n\n{about_api}")) + &sources;
    let arrives = "loads when you read a file in `api/`.";
    let examples = [
        not_applicable(skill("a", "description: A", &tokens(13_000))),
        clean(claude_md(&tokens(8000)) + &rule_file("a", &scoped(&tokens(9000)))),
        faulty(
            claude_md(&tokens(1)) + &rule_file("a", &tokens(8000)),
            ["rules/a.md:1 The project's instructions take 8,001 tokens in every request; the target is 8,000. Start with .claude/rules/a.md, at 8,000 tokens: scope it"],
        )
        .warns(),
        faulty(claude_md(&tokens(12_000)), ["CLAUDE.md:1 The project's instructions take 12,000 tokens in every request; the target is 8,000. Start with CLAUDE.md, at 12,000 tokens: move what"]).warns(),
        faulty(
            claude_md("@a.md @b.md")
                + &file("a.md", &tokens(4000))
                + &file("b.md", &tokens(4000))
                + &rule_file("c", &tokens(5000)),
            [
                "CLAUDE.md:1 The project's instructions take 13,008 tokens in every request; the target is 8,000. Start with the imports of CLAUDE.md, at 8,000 tokens",
            ],
        ),
        faulty(claude_md("@a.md") + &file("a.md", "@b.rs") + &file("b.rs", &tokens(13_000)), ["b.rs:1"]),
        faulty(claude_md(&tokens(12_001)), ["CLAUDE.md:1"]),
        clean(claude_md("Shop.\n@api/docs/a.md\n") + &file("api/docs/a.md", &tokens(300)) + &sources)
            .fixed("api/CLAUDE.md", "@docs/a.md\n")
            .fixed("CLAUDE.md", format!("Shop.\n`api/docs/a.md` {arrives}\n")),
        clean(claude_md("Shop.\n@docs/api.md") + &file("docs/api.md", &about_api) + &file("api/CLAUDE.md", "Own.\n") + &sources)
            .fixed("api/CLAUDE.md", "Own.\n\n@../docs/api.md\n"),
        clean(claude_md("Shop.\n@api/CLAUDE.md") + &file("api/CLAUDE.md", "Own.\n@a.md\n") + &file("api/a.md", &about_api) + &sources)
            .fixed("CLAUDE.md", format!("Shop.\n`api/CLAUDE.md` {arrives}")),
        clean(with_api.clone())
            .fixed(".claude/rules/api.md", format!("---\npaths: [\"api/**\"]\n---\n\n{about_api}"))
            .fixed("CLAUDE.md", "# Shop\n## Start\nText.\n\nAPI: `.claude/rules/api.md` loads with the files in `api/`. Read it before related work anywhere else.\n"),
        clean(with_api + &file("api/CLAUDE.md", "Own.\n")).fixed("api/CLAUDE.md", format!("Own.\n\n{about_api}")),
        not_applicable(agent("a", r"description: Reviews. Examples:\n<example>\nuser: hi\n</example>", "Review.\n")).fixed(
            ".claude/agents/a.md",
            "---\nname: a\ndescription: Reviews.\n---\nReview.\n\n## Examples of when you are called\n\nExamples:\n<example>\nuser: hi\n</example>\n",
        ),
    ];
    verify(&RULE, examples);
}
