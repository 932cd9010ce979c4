//! What headings, and the labels that stand in for them, say about the text below.

use ctxc_common::pattern;
use ctxc_syntax::markdown::prose::Prose;

pub(crate) fn has_example_label(prose: &Prose) -> bool {
    pattern!(r"\b(?:examples?|usage|quick start)\b|예시|예제|사용법|例|使い方|用法").is_match(prose.labels())
}

pub(crate) fn has_purpose_label(prose: &Prose) -> bool {
    pattern!(
        r"\b(?:purpose|when|overview|goals?|objectives?|about|use cases?|triggers?|what (?:this|it))\b",
        "|목적|개요|언제|사용 시|目的|概要|いつ|概述|何时|用途|场景",
    )
    .is_match(prose.labels())
}

pub(crate) fn has_workflow_label(prose: &Prose) -> bool {
    pattern!(
        r"\b(?:workflows?|steps?|process|procedure|instructions|phases?)\b",
        "|절차|단계|워크플로|手順|ステップ|步骤|流程",
    )
    .is_match(prose.labels())
}

/// Whether a label announces what is returned, or a sentence such as "Return the faults as JSON" stands in for one.
pub(crate) fn states_output_format(prose: &Prose) -> bool {
    let label = pattern!(r"\b(?:outputs?|format|deliverables?|returns?|report|response)\b|출력|산출물|出力|输出");
    let sentence = pattern!(
        r"\b(?:returns?|respond|reply|output|report|produce|emit)\b[^.\n]{0,50}",
        r"\b(?:json|markdown|table|yaml|list|format|summary|report|verdict)\b",
        "|출력 형식|出力形式|输出格式",
    );
    label.is_match(prose.labels()) || prose.says(sentence)
}

/// Whether the heading shows its section to be for looking things up, and no part of a procedure.
pub(crate) fn is_for_looking_up(heading: &str) -> bool {
    let reference = pattern!(
        r"(?i-u:\b(?:examples?|samples?|references?|appendix|troubleshooting|faq|glossary|background|cheat ?sheet",
        r"|catalog|recipes|patterns|resources|details)\b)",
        "|例|参考|付録|附录|トラブル|예시|예제|참고|부록",
    );
    let procedure = pattern!(
        r"(?i)^\W*[0-9]|\b(?:steps?|phases?|stages?|workflow|procedure|process|instructions|output)\b",
        "|手順|ステップ|단계|절차|步骤|流程",
    );
    reference.is_match(heading) && !procedure.is_match(heading)
}

/// Whether the heading makes its section one step in a sequence.
pub(crate) fn is_step_in_sequence(heading: &str) -> bool {
    pattern!(r"(?i)^\W*(?:[0-9]|(?:first|then|next|finally)\b)|\b(?:step|phase|stage)\b|手順|ステップ|步骤|단계")
        .is_match(heading)
}

/// Whether the heading allows, forbids or limits what stands under it, as "Never" and "Legacy" do.
pub(crate) fn qualifies_its_text(heading: &str) -> bool {
    pattern!(
        r"(?i)\b(?:never|not|no|may|must|always|allowed|avoid|dont|deny|dangerous|forbidden|banned|prohibited|anti",
        r"|wrong|good|bad|old|legacy|deprecated|examples?|optional|only|when|if|before|after)\b",
        "|n't|금지|허용|禁止|許可|允许|不要",
    )
    .is_match(heading)
}

/// Returns the first word of a title in lower case that names an occasional task, such as a release.
pub(crate) fn occasional_task(title: &str) -> Option<&str> {
    let tasks = pattern!(
        r"\b(?:releas(?:es?|ing)|deploy(?:ment|ing)?|publishing|migrations?|troubleshooting|debugging|onboarding|setup",
        r"|runbook|incidents?|changelog|pull[- ]requests?|upgrad(?:es?|ing)|threat[- ]model(?:l?ing)?)\b",
        "|배포|릴리스|마이그레이션|디버깅|リリース|デプロイ|デバッグ|发布|部署|迁移|调试",
    );
    Some(tasks.find(title)?.as_str())
}
