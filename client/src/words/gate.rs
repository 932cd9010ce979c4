//! `ctxc check`.

ctxc_common::messages! {
    pub passed() { en: "Passed", ko: "통과", ja: "合格", zh: "通过" }
    pub failed() { en: "Failed", ko: "실패", ja: "不合格", zh: "未通过" }
    pub base(revision) {
        en: "Against {revision}",
        ko: "{revision} 대비",
        ja: "{revision} との比較",
        zh: "与 {revision} 相比",
    }
    pub unchanged() {
        en: "No file changed.",
        ko: "변경된 파일이 없습니다.",
        ja: "変更されたファイルはありません。",
        zh: "没有文件发生变更。",
    }
}
