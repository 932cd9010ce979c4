//! A listing of skills that is too long, so that some lose their description.

use std::cmp::Reverse;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_project::model::skill::SkillStatus;
use ctxc_proto::entry::Scope;

use crate::fix::listing_room::{manual_only, name_only};
use crate::fix::safety::is_editable;
use crate::rules::name_lists::name_list;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("listing-over-budget"),
    title,
    class: Class::Silent,
    severity: Severity::Critical,
    effort: Effort::Medium,
    what: "The listing of skills and commands exceeds its budget: 30,000 characters on a current model with a 1M window, 8,000 on an older 200K one. Bundled skills take about 6,300 first.",
    why: "Those that don't fit are listed by name alone, so the model rarely picks them.",
    remedy: "Shorten descriptions, set `disable-model-invocation: true` on skills that only you call, or raise `skillListingBudgetFraction`.",
    applies: Applies::AT_LAUNCH,
    needs: &[],
    check,
};

messages! {
    title() {
        en: "Skill listing is over budget",
        ko: "스킬 목록이 예산을 초과함",
        ja: "スキル一覧が予算を超過",
        zh: "技能列表超出预算",
    }
    found(wanted, budget, count, names) {
        en: "The listing needs {wanted} characters and gets {budget}. Listed with no description ({count}): {names}.",
        ko: "목록에 {wanted}자가 필요하지만 할당량은 {budget}자입니다. 설명 없이 표시되는 항목({count}개): {names}.",
        ja: "一覧には {wanted} 文字が必要ですが、割り当ては {budget} 文字です。説明なしで掲載（{count} 件）: {names}。",
        zh: "列表需要 {wanted} 个字符，但预算只有 {budget} 个。以下各项列出时不带描述（{count} 个）：{names}。",
    }
    make_room() {
        en: "Shorten descriptions, or set `disable-model-invocation: true` on skills that only you call.",
        ko: "설명을 줄이거나, 직접 호출만 하는 스킬에 `disable-model-invocation: true`를 설정하세요.",
        ja: "説明を短くするか、手動でしか呼び出さないスキルに `disable-model-invocation: true` を設定してください。",
        zh: "缩短描述，或为仅手动调用的技能设置 `disable-model-invocation: true`。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let listing = &subject.counted.listing;
    // The finding points to the project's own skills if one of them is affected.
    let Some(affected) = listing.stripped.iter().min_by_key(|claim| claim.scope != Scope::Project) else {
        return Verdict::nothing_found();
    };
    if subject.loaded.hidden_skill_listing().is_some() {
        return Verdict::nothing_found();
    }
    let names = listing.stripped.iter().map(|claim| claim.name);
    let message = found(listing.wanted, listing.budget, names.len(), name_list(names.clone()));
    let mut finding = Finding::new(Place::start_of(&top_folder(subject, affected.path)), message, make_room());
    finding.names = names.map(str::to_owned).collect();
    Verdict::from_iter([finding.about_project().with_fixes(offers(subject))])
}

/// Returns the `skills` or `commands` folder above `path`. A `skills` folder beside `commands` is preferred.
fn top_folder(subject: &Subject, path: &Utf8Path) -> Utf8PathBuf {
    let top = path.ancestors().skip(1).find(|dir| dir.ends_with("skills") || dir.ends_with("commands"));
    let dir = top.unwrap_or(path);
    let skills_dir = dir.with_file_name("skills");
    let has_skills = subject.loaded.skills.all.iter().any(|skill| skill.path().starts_with(&skills_dir));
    if has_skills { skills_dir } else { dir.to_owned() }
}

/// Offers to make room in the listing, starting with its longest line.
fn offers(subject: &Subject) -> Vec<LazyFix> {
    let mut listed: Vec<_> = subject.loaded.skills.all.iter().collect();
    listed.retain(|skill| {
        skill.status == SkillStatus::Listed && is_editable(skill.scope) && subject.covers(skill.path())
    });
    listed.sort_by_key(|skill| Reverse(skill.full_line.characters));
    let preloaded = subject.loaded.preloaded_skills();
    let mut offers = Vec::new();
    for skill in listed {
        // An agent can't preload a manual-only skill.
        if !preloaded.contains(&*skill.name) {
            offers.push(manual_only(skill));
        }
        offers.push(name_only(skill));
    }
    offers
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    // Claude Code's own skills take 6,316 characters, and `- a: Ab` with its line end 8 more.
    let with_budget = |budget: usize| {
        let settings = format!(r#"{{"env": {{"SLASH_COMMAND_TOOL_CHAR_BUDGET": {budget}}}}}"#);
        skill("a", "description: Ab", "") + &file(".claude/settings.json", &settings)
    };
    let name_only = r#"{"env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": 6323}, "skillOverrides": {"a": "name-only"}}"#;
    let examples = [
        clean(with_budget(6324)),
        faulty(
            with_budget(6323),
            ["skills:1 The listing needs 6,324 characters and gets 6,323. Listed with no description (1): a."],
        )
        .fixed(".claude/skills/a/SKILL.md", "---\ndescription: Ab\ndisable-model-invocation: true\n---\n"),
        faulty(with_budget(6323) + &agent("b", "description: B\nskills: [a]", ""), ["skills:1 The listing needs"])
            .fixed(".claude/settings.json", name_only),
    ];
    verify(&RULE, examples);
}
