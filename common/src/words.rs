//! The few things that both programs say.

use ctxc_proto::summary::{Plan, PlanSource};

use crate::messages;
use crate::text::Text;

pub fn plan(plan: Plan) -> &'static str {
    match plan {
        Plan::Pro => "Pro",
        Plan::Max5x => "Max 5x",
        Plan::Max20x => "Max 20x",
        Plan::Team => "Team",
        Plan::Opus1m => "Opus 1M",
    }
}

pub fn plan_source(value: PlanSource) -> Text {
    match value {
        PlanSource::Flag => plan_source_flag(),
        PlanSource::Config => plan_source_config(),
        PlanSource::Model => plan_source_model(),
        PlanSource::StatusLine => plan_source_status_line(),
        PlanSource::Default => plan_source_default(),
    }
}

messages! {
    pub imported_by(file) {
        en: "imported by {file}",
        ko: "{file}에서 임포트됨",
        ja: "{file} からインポート",
        zh: "由 {file} 导入",
    }
    plan_source_flag() { en: "from --plan", ko: "--plan에서 지정", ja: "--plan で指定", zh: "来自 --plan" }
    plan_source_config() {
        en: "from config.toml",
        ko: "config.toml에서 지정",
        ja: "config.toml で指定",
        zh: "来自 config.toml",
    }
    plan_source_model() {
        en: "from the model's name",
        ko: "모델 이름으로 판단",
        ja: "モデル名から判定",
        zh: "根据模型名称判断",
    }
    plan_source_status_line() {
        en: "from the status line's window",
        ko: "상태 표시줄의 컨텍스트 윈도우로 판단",
        ja: "ステータスラインのコンテキストウィンドウから判定",
        zh: "根据状态栏的上下文窗口判断",
    }
    plan_source_default() {
        en: "the default; set yours with --plan or in config.toml",
        ko: "기본값, --plan 또는 config.toml로 설정 가능",
        ja: "デフォルト。--plan または config.toml で設定可能",
        zh: "默认值；可通过 --plan 或 config.toml 设置",
    }
}
