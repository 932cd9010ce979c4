//! A skill whose name isn't kebab-case, or isn't its folder's.

use crate::rules::audited::{check_skills, is_kebab_case, note};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("skill-name"),
    title,
    class: Class::Audit(&[Deduction::skill(Criterion::Name, 1)]),
    severity: Severity::Info,
    effort: Effort::Small,
    what: "A skill's folder isn't named in lower case, digits and hyphens, or its `name` differs from the folder's.",
    why: "The folder's name is what you type to call it, and other tools that read skills need the two to agree.",
    remedy: "Name the folder in kebab-case, and set `name` to the same.",
    applies: Applies::IN_AUDITS,
    needs: &[],
    check,
};

messages! {
    title() {
        en: "Skill name is irregular",
        ko: "스킬 이름이 규칙에 맞지 않음",
        ja: "スキル名が規則に合いません",
        zh: "技能名称不规范",
    }
    use_kebab_case() {
        en: "Use only lower case, digits and hyphens in the folder and the name",
        ko: "폴더와 이름에는 소문자, 숫자, 하이픈만 사용하세요",
        ja: "フォルダー名と名前には小文字、数字、ハイフンだけを使ってください",
        zh: "文件夹名和名称只使用小写字母、数字和连字符",
    }
    match_the_folder(name) {
        en: "Set `name: {name}`, as its folder is called",
        ko: "폴더 이름과 같게 `name: {name}`(으)로 설정하세요",
        ja: "フォルダー名に合わせて `name: {name}` と設定してください",
        zh: "按文件夹名设置 `name: {name}`",
    }
}

fn check(subject: &Subject) -> Verdict {
    check_skills(subject, |skill| {
        let advice = if !is_kebab_case(skill.own_name()) {
            use_kebab_case()
        } else if skill.frontmatter().scalar("name") != Some(skill.own_name()) {
            match_the_folder(skill.own_name())
        } else {
            return None;
        };
        Some(note(skill.at_field("name"), title(), advice))
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        clean(skill("ship-2", "name: ship-2", "")),
        faulty(skill("ship", "name: deploy", ""), ["skills/ship/SKILL.md:2 Skill name is irregular. Set `name: ship`"]),
        faulty(skill("Ship_It", "name: Ship_It", ""), ["skills/Ship_It/SKILL.md:2 Skill name is irregular. Use only"]),
    ];
    verify(&RULE, examples);
}
