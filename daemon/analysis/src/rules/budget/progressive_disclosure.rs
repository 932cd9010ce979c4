//! The scored check of the share of files that load on demand.

use super::balance::{Balance, too_small};
use super::largest::at_project;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("progressive-disclosure"),
    title,
    class: Class::Check(6),
    severity: Severity::Info,
    effort: Effort::Large,
    what: "The share of files that load on demand: scoped rules, skills, commands and agents. Half or more passes; under 30% fails. Not scored while always-on instructions are 2,000 tokens or less.",
    why: "Text that loads only for the task that needs it costs nothing the rest of the time.",
    remedy: "Turn procedures into skills, and give rules about certain files a `paths` field.",
    applies: Applies::AT_LAUNCH,
    needs: &[Need::BodySizes],
    check,
};

messages! {
    title() { en: "Progressive disclosure", ko: "점진적 공개", ja: "段階的開示", zh: "渐进式披露" }
    reason(count, all) {
        en: "{count} of {all} files load on demand",
        ko: "파일 {all}개 중 {count}개가 온디맨드로 로드됨",
        ja: "{all} ファイル中 {count} 件がオンデマンド",
        zh: "{all} 个文件中有 {count} 个按需加载",
    }
    found(count, all) {
        en: "Only {count} of {all} files load on demand; the target is half.",
        ko: "파일 {all}개 중 {count}개만 온디맨드로 로드됩니다. 목표는 절반 이상입니다.",
        ja: "オンデマンドで読み込まれるのは {all} ファイル中 {count} 件だけです。目標は半数以上です。",
        zh: "{all} 个文件中只有 {count} 个按需加载，目标是至少一半。",
    }
    move_out() {
        en: "Turn procedures into skills, and give rules about certain files a `paths` field.",
        ko: "작업 절차는 스킬로 바꾸고, 특정 파일에 관한 규칙에는 `paths` 필드를 추가하세요.",
        ja: "手順はスキルにし、特定のファイル向けのルールには `paths` フィールドを付けてください。",
        zh: "将操作流程改为技能，并为针对特定文件的规则添加 `paths` 字段。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let Some(Balance { always_files, ondemand_files, .. }) = Balance::measure(subject) else {
        return too_small();
    };
    let all = always_files + ondemand_files;
    let outcome = match ondemand_files * 100 / all {
        50.. => return Verdict::new(Outcome::Pass, reason(ondemand_files, all), []),
        30.. => Outcome::Warn,
        _ => Outcome::Fail,
    };
    let finding = Finding::new(at_project(subject), found(ondemand_files, all), move_out()).about_project();
    Verdict::new(outcome, reason(ondemand_files, all), [finding])
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let skills =
        |count| (0..count).map(|number| skill(&format!("s{number}"), "description: A", "")).collect::<String>();
    let large = claude_md(&tokens(2001));
    let examples = [
        not_applicable(claude_md(&tokens(2000))),
        clean(large.clone() + &skills(1)),
        faulty(large.clone() + &rule_files(6, "Text.") + &skills(3), ["CLAUDE.md:1 Only 3 of 10 files load on demand"])
            .warns(),
        faulty(large + &rule_files(7, "Text.") + &skills(3), ["CLAUDE.md:1"]),
    ];
    verify(&RULE, examples);
}
