//! `ctxc history` and `ctxc watch`.

ctxc_common::messages! {
    pub first_seen() { en: "first seen", ko: "처음 확인", ja: "初回の記録", zh: "首次记录" }
    pub unseen() {
        en: "changed while not watched",
        ko: "감시하지 않는 동안 변경",
        ja: "監視していない間の変更",
        zh: "在未监视期间更改",
    }
    pub watching(project, tokens, score) {
        en: "Watching {project}: {tokens} always-on tokens, score {score}.",
        ko: "{project} 감시 중: 상시 로드 {tokens} 토큰, 점수 {score}.",
        ja: "{project} を監視中: 常時読み込み {tokens} トークン、スコア {score}。",
        zh: "正在监视 {project}：常驻 {tokens} 个 token，得分 {score}。",
    }
    pub model() { en: "model changed", ko: "모델 변경", ja: "モデルの変更", zh: "模型已更改" }
}
