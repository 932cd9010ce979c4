//! Why a check has nothing to judge.

use ctxc_common::messages;

messages! {
    pub no_rule_files() { en: "no rules", ko: "규칙 없음", ja: "ルールなし", zh: "没有规则" }
    pub no_skills() { en: "no skills", ko: "스킬 없음", ja: "スキルなし", zh: "没有技能" }
    pub no_agents() { en: "no agents", ko: "에이전트 없음", ja: "エージェントなし", zh: "没有智能体" }
}
