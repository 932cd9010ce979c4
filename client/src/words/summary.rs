//! A project's headline.

ctxc_common::messages! {
    pub quality(score, grade) {
        en: "{score}/100 (grade {grade})",
        ko: "{score}/100 ({grade} 등급)",
        ja: "{score}/100（グレード {grade}）",
        zh: "{score}/100（等级 {grade}）",
    }
    pub checks(pass, warn, fail) {
        en: "{pass} pass, {warn} warn, {fail} fail",
        ko: "통과 {pass}, 경고 {warn}, 실패 {fail}",
        ja: "合格 {pass}、警告 {warn}、不合格 {fail}",
        zh: "{pass} 项通过，{warn} 项警告，{fail} 项未通过",
    }
    pub tokens(tokens) {
        en: "{tokens} tokens",
        ko: "{tokens} 토큰",
        ja: "{tokens} トークン",
        zh: "{tokens} 个 token",
    }
    pub window(percent) {
        en: "{percent}% of the window",
        ko: "컨텍스트 윈도우의 {percent}%",
        ja: "コンテキストウィンドウの {percent}%",
        zh: "占上下文窗口的 {percent}%",
    }
    pub estimated() {
        en: "counts are estimates: ctxc has no tokenizer for this model",
        ko: "이 모델의 토크나이저가 없어 추정치입니다",
        ja: "このモデルのトークナイザーがないため推定値です",
        zh: "没有该模型的分词器，数值为估算",
    }
    pub from_status_line() {
        en: "as the status line reported",
        ko: "상태 표시줄이 보고한 버전",
        ja: "ステータスラインの報告による",
        zh: "来自状态栏的报告",
    }
    pub from_transcript() {
        en: "as the last transcript shows",
        ko: "마지막 트랜스크립트의 버전",
        ja: "最新のトランスクリプトによる",
        zh: "来自最近的会话记录",
    }
    pub per_install() { en: "Per install", ko: "설치당", ja: "インストールごと", zh: "每次安装" }
    pub own_plugins() {
        en: "always on, with all of this project's plugins",
        ko: "이 프로젝트의 플러그인을 모두 설치했을 때 상시 로드",
        ja: "このプロジェクトの全プラグインを入れた場合の常時読み込み",
        zh: "安装本项目全部插件后的常驻量",
    }
    pub no_projects() {
        en: "No project is known yet. Run `ctxc status` in one.",
        ko: "아직 알려진 프로젝트가 없습니다. 프로젝트에서 `ctxc status`를 실행하세요.",
        ja: "既知のプロジェクトはまだありません。プロジェクト内で `ctxc status` を実行してください。",
        zh: "还没有已知的项目。请在项目中运行 `ctxc status`。",
    }
    pub thresholds(warning, critical) {
        en: "warning from {warning}, critical above {critical}",
        ko: "{warning} 이상 경고, {critical} 초과 심각",
        ja: "{warning} 以上で警告、{critical} 超で重大",
        zh: "达到 {warning} 为警告，超过 {critical} 为严重",
    }
    pub silent() {
        en: "what Claude Code drops without a word",
        ko: "Claude Code가 아무 말 없이 무시하는 것",
        ja: "Claude Code が黙って無視するもの",
        zh: "Claude Code 悄悄丢弃的内容",
    }
    pub unreadable(count) {
        en: "files that cannot be read as text: {count}",
        ko: "텍스트로 읽을 수 없는 파일: {count}개",
        ja: "テキストとして読み取れないファイル: {count} 件",
        zh: "无法作为文本读取的文件：{count} 个",
    }
    pub saveable(tokens) {
        en: "{tokens} always-on tokens can be saved",
        ko: "상시 로드 토큰 {tokens}개 절약 가능",
        ja: "常時読み込みを {tokens} トークン削減可能",
        zh: "可节省 {tokens} 个常驻 token",
    }
    pub see_report() {
        en: "Run `ctxc report` for the details.",
        ko: "자세한 내용은 `ctxc report`를 실행해 확인하세요.",
        ja: "詳細は `ctxc report` を実行して確認してください。",
        zh: "运行 `ctxc report` 查看详情。",
    }
    pub chosen(project, here) {
        en: "{project} is the nearest project above {here}. `ctxc status .` is for a session that starts here.",
        ko: "{here} 위에서 가장 가까운 프로젝트는 {project}입니다. 이곳에서 시작하는 세션을 보려면 `ctxc status .`을 실행하세요.",
        ja: "{here} の上で最も近いプロジェクトは {project} です。ここで始めるセッションを見るには、`ctxc status .` を実行してください。",
        zh: "{here} 之上最近的项目是 {project}。如需查看从此处启动的会话，请运行 `ctxc status .`。",
    }
    pub unconfigured(project) {
        en: "{project} has no Claude Code configuration.",
        ko: "{project}에는 Claude Code 설정이 없습니다.",
        ja: "{project} には Claude Code の設定がありません。",
        zh: "{project} 没有 Claude Code 配置。",
    }
    pub user_only(tokens) {
        en: "Your own files add {tokens} always-on tokens to every project.",
        ko: "사용자 개인 파일로 모든 프로젝트에서 {tokens}토큰이 상시 로드됩니다.",
        ja: "個人用ファイルから、どのプロジェクトでも {tokens} トークンが常時読み込まれます。",
        zh: "你的个人文件会在每个项目中增加 {tokens} 个常驻 token。",
    }
    pub user_none() {
        en: "You have no files of your own that load in every project.",
        ko: "모든 프로젝트에서 로드되는 개인 파일이 없습니다.",
        ja: "すべてのプロジェクトで読み込まれる個人用ファイルはありません。",
        zh: "你没有会在每个项目中加载的个人文件。",
    }
}
