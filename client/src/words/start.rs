//! The last session's first request.

use ctxc_common::text::Text;

pub fn servers(count: usize) -> Text {
    if count == 1 { one_server() } else { many_servers(count) }
}

pub fn hooks(count: usize) -> Text {
    if count == 1 { one_hook() } else { many_hooks(count) }
}

ctxc_common::messages! {
    pub title(tokens) {
        en: "The last session began with {tokens} tokens",
        ko: "마지막 세션은 {tokens} 토큰으로 시작",
        ja: "前回のセッションは {tokens} トークンで開始",
        zh: "上次会话以 {tokens} 个 token 开始",
    }
    pub unexplained() {
        en: "Unexplained",
        ko: "설명되지 않음",
        ja: "内訳不明",
        zh: "无法解释",
    }
    pub recorded_in_part() {
        en: "This version does not record its prompt and tools, so they are in what is unexplained.",
        ko: "이 버전은 프롬프트와 도구를 기록하지 않으므로, 그 부분은 설명되지 않은 토큰에 들어 있습니다.",
        ja: "このバージョンはプロンプトとツールを記録しないため、それらは内訳不明に含まれます。",
        zh: "此版本不记录其提示词和工具，因此它们归入无法解释的部分。",
    }
    pub drift() {
        en: "That session and ctxc disagree about files that have not changed since:",
        ko: "그 이후 바뀌지 않은 파일에 대해 세션 기록과 ctxc의 예측이 다릅니다:",
        ja: "その後変更されていないファイルについて、セッションの記録と ctxc の予測が異なります:",
        zh: "对于此后未改动的文件，该会话的记录与 ctxc 的预计不一致：",
    }
    pub not_counted(what) {
        en: "Configured but not counted: {what}. Only a session's transcript tells what that adds.",
        ko: "설정되어 있지만 집계되지 않음: {what}. 추가되는 양은 세션 기록으로만 알 수 있습니다.",
        ja: "設定済みですが未集計: {what}。追加される量はセッションの記録からのみ分かります。",
        zh: "已配置但未计入：{what}。只有会话记录才能表明它们增加了多少。",
    }
    one_server() {
        en: "1 MCP server",
        ko: "MCP 서버 1개",
        ja: "MCP サーバー 1 件",
        zh: "1 个 MCP 服务器",
    }
    many_servers(count) {
        en: "{count} MCP servers",
        ko: "MCP 서버 {count}개",
        ja: "MCP サーバー {count} 件",
        zh: "{count} 个 MCP 服务器",
    }
    one_hook() {
        en: "1 hook",
        ko: "훅 1개",
        ja: "フック 1 件",
        zh: "1 个钩子",
    }
    many_hooks(count) {
        en: "{count} hooks",
        ko: "훅 {count}개",
        ja: "フック {count} 件",
        zh: "{count} 个钩子",
    }
}
