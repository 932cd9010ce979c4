//! A skill that every request lists and nobody uses.

use std::cell::LazyCell;

use ctxc_project::model::skill::SkillStatus;
use ctxc_project::window::listing::ListingCut;
use ctxc_proto::usage;

use crate::fix::settings::SettingsChange;
use crate::fix::switch_off::for_user;
use crate::rules::prelude::*;

static SWITCH_OFF: FixKind = FixKind { name: "skill-off", phase: Phase::Unused, joined_title: None };

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("skill-unused"),
    title,
    class: Class::Advice,
    severity: Severity::Info,
    effort: Effort::Small,
    what: "Ten or more of your sessions in the last 30 days listed a skill or command, none used it, and no file refers to it. Or the transcripts show no use, and the project has a learning log (`.claude/learning-log.md`, `.json` or `.jsonl`) that never names it. A skill that an agent preloads is left out. Only `report` and `optimize` look at transcripts.",
    why: "The skill's description is sent with every request.",
    remedy: "Set it to `user-invocable-only` under `skillOverrides` in `.claude/settings.local.json`, which keeps the skill and drops its line for you; `ctxc optimize --only skill-unused` offers to. `disable-model-invocation: true` in the skill does so for the whole team.",
    applies: Applies::AT_LAUNCH,
    needs: &[Need::Transcripts],
    check,
};

messages! {
    title() {
        en: "Skill not referenced recently",
        ko: "최근에 참조되지 않은 스킬",
        ja: "最近参照されていないスキル",
        zh: "技能近期未被引用",
    }
    never_used(name, sessions) {
        en: "{name} was listed in {sessions} of your sessions in the last 30 days, and used in none.",
        ko: "{name} 스킬은 최근 30일 동안 세션 {sessions}개의 목록에 있었지만 한 번도 사용되지 않았습니다.",
        ja: "{name} は過去 30 日間に {sessions} 件のセッションで一覧に載りましたが、一度も使われていません。",
        zh: "{name} 在最近 30 天的 {sessions} 个会话中被列出，但从未被使用。",
    }
    not_in_log(name) {
        en: "The learning log never names {name}.",
        ko: "학습 로그에 {name} 스킬이 한 번도 나오지 않습니다.",
        ja: "学習ログに {name} が一度も出てきません。",
        zh: "学习日志中从未提及 {name}。",
    }
    make_manual_for_you(name) {
        en: "To drop its listing line for you alone, set {name} to `user-invocable-only` under `skillOverrides` in `.claude/settings.local.json`.",
        ko: "본인의 목록에서만 빼려면 `.claude/settings.local.json`의 `skillOverrides`에서 {name} 스킬을 `user-invocable-only`로 설정하세요.",
        ja: "自分の一覧からだけ外すには、`.claude/settings.local.json` の `skillOverrides` で {name} を `user-invocable-only` に設定してください。",
        zh: "若只想从自己的列表中移除，请在 `.claude/settings.local.json` 的 `skillOverrides` 中将 {name} 设为 `user-invocable-only`。",
    }
    make_manual() {
        en: "Set `disable-model-invocation: true` to keep the skill and drop its listing line.",
        ko: "`disable-model-invocation: true`를 설정하면 스킬은 유지하면서 목록에서만 뺄 수 있습니다.",
        ja: "`disable-model-invocation: true` を設定すると、スキルを残したまま一覧から外せます。",
        zh: "设置 `disable-model-invocation: true`，即可保留技能并将其从列表中移除。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let log = subject.judged.probes.scratch.learning_log.as_ref().map_or("", |log| log.0.trim());
    // Most runs find no unused skill, and so never need the preloaded ones.
    let preloaded = LazyCell::new(|| subject.loaded.preloaded_skills());
    let mut findings = Vec::new();
    for skill in subject.editable_skills() {
        if skill.status != SkillStatus::Listed || skill.plugin.is_some() {
            continue;
        }
        let Some(finding) = finding(subject, skill, log) else { continue };
        if !preloaded.contains(&*skill.name) {
            findings.push(finding.saves(saving(subject, skill)));
        }
    }
    Verdict::from_iter(findings)
}

/// The transcripts decide where they can, and otherwise the learning log does.
fn finding(subject: &Subject, skill: &Skill, log: &str) -> Option<Finding> {
    if let Some(item) = subject.judged.uses.item(skill.path()) {
        if item.uses > 0 || item.referred_by.is_some() {
            return None;
        }
        if item.verdict == usage::UseVerdict::Unused {
            // One person's sessions say nothing of a teammate's, so the advice is a personal setting.
            let advice = make_manual_for_you(&skill.name);
            let finding = Finding::new(skill.at_start(), never_used(&skill.name, item.sessions), advice);
            return Some(finding.with_fixes([offer(item)]));
        }
    }
    if log.is_empty() || !skill.is_in_project() || log.contains(&skill.name) {
        return None;
    }
    Some(Finding::new(skill.at_start(), not_in_log(&skill.name), make_manual()))
}

fn saving(subject: &Subject, skill: &Skill) -> Saving {
    // In a listing that is over its budget, the freed room only goes to other skills.
    if subject.counted.listing.is_over_budget() {
        return Saving::None;
    }
    Saving::File(subject.counted.count(skill.full_line.tokens))
}

fn offer(item: &usage::Item) -> LazyFix {
    let item = item.clone();
    LazyFix::new(&SWITCH_OFF, move |editor| {
        let change = SettingsChange::override_skill(&item.name, "user-invocable-only");
        let fix = for_user(&item, "the skill", change, "Claude can no longer call it; you can still type it.", editor)?;
        Some(Fix { known_saving: Some(editor.counted.saved_by_cutting(&item.name, ListingCut::Line)), ..fix })
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let ship = skill("ship", "description: A", "");
    let log = |text| file(".claude/learning-log.md", text);
    let examples = [
        clean(ship.clone()),
        clean(ship.clone() + &log(" \n")),
        clean(ship.clone() + &log("Used /ship.")),
        clean(skill("ship", "disable-model-invocation: true", "") + &log("Other.")),
        clean(ship.clone() + &agent("a", "description: A\nskills: [ship]", "") + &log("Other.")),
        faulty(
            ship.clone() + &unused("skill ship /p/.claude/skills/ship/SKILL.md"),
            ["skills/ship/SKILL.md:1 ship was listed in 10 of your sessions"],
        )
        .fixed(
            ".claude/settings.local.json",
            "{\n  \"skillOverrides\": {\n    \"ship\": \"user-invocable-only\"\n  }\n}\n",
        ),
        faulty(ship + &log("Other."), ["skills/ship/SKILL.md:1 The learning log never names ship."]),
    ];
    verify(&RULE, examples);
}
