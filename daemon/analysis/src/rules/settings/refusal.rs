//! What to do about a JSON file that Claude Code refuses.

use ctxc_project::model::refusal::{KeyAndLine, RefusalCause};
use ctxc_syntax::json::SyntaxCause;
use ctxc_syntax::json::shape::{BadValue, Flaw};

use crate::rules::name_lists::{code_point, name_list};
use crate::rules::prelude::*;

pub(crate) fn advice(cause: &RefusalCause) -> Text {
    match cause {
        RefusalCause::Unreadable(_) => make_readable(),
        RefusalCause::NotJson(SyntaxCause::Utf16) => save_as_utf8(),
        RefusalCause::NotJson(SyntaxCause::Backslash) => double_backslash(),
        RefusalCause::NotJson(SyntaxCause::NotAscii(found)) => use_ascii(code_point(*found)),
        RefusalCause::NotJson(SyntaxCause::Other) => make_strict(),
        RefusalCause::BadValues { first, others } if others.is_empty() => for_bad_value(first),
        RefusalCause::BadValues { first, others } => {
            let others: Vec<_> = others.iter().map(|KeyAndLine { key, line }| format!("{key}:{line}")).collect();
            also(for_bad_value(first), name_list(others.iter().map(String::as_str)))
        }
    }
}

pub(crate) fn for_bad_value(bad_value: &BadValue) -> Text {
    match &bad_value.flaw {
        Flaw::Wrong(wanted) | Flaw::Missing(wanted) => write_as(bad_value.key(), wanted.to_string()),
        Flaw::Stray => move_hooks(r#""hooks": {"PreToolUse": [{"matcher": …, "hooks": […]}]}"#),
    }
}

messages! {
    make_readable() {
        en: "Make it a file that can be read.",
        ko: "읽을 수 있는 파일로 만드세요.",
        ja: "読み取れるファイルにしてください。",
        zh: "请确保该文件可以读取。",
    }
    make_strict() {
        en: "Remove comments and trailing commas. Check the quotes and brackets.",
        ko: "주석과 후행 쉼표를 제거하세요. 따옴표와 괄호도 확인하세요.",
        ja: "コメントと末尾のカンマを削除してください。引用符と括弧も確認してください。",
        zh: "删除注释和尾随逗号，并检查引号和括号。",
    }
    save_as_utf8() {
        en: "It is saved as UTF-16. Save it as UTF-8.",
        ko: "UTF-16으로 저장되어 있습니다. UTF-8로 저장하세요.",
        ja: "UTF-16 で保存されています。UTF-8 で保存してください。",
        zh: "该文件以 UTF-16 编码保存。请改用 UTF-8。",
    }
    double_backslash() {
        en: "Write each backslash on this line twice, or use `/` in a path.",
        ko: "이 줄의 백슬래시를 두 번씩 쓰거나 경로에 `/`를 쓰세요.",
        ja: "この行のバックスラッシュを二重にするか、パスには `/` を使ってください。",
        zh: "请将此行的每个反斜杠写两次，或在路径中使用 `/`。",
    }
    use_ascii(code) {
        en: "Replace {code} on this line with a plain ASCII space, quote or sign, or delete it.",
        ko: "이 줄의 {code} 문자를 일반 ASCII 공백, 따옴표, 기호로 바꾸거나 삭제하세요.",
        ja: "この行の {code} を半角の空白、引用符、記号に置き換えるか、削除してください。",
        zh: "请将此行的 {code} 改为半角空格、引号或符号，或将其删除。",
    }
    write_as(key, form) {
        en: "Write `{key}` as `{form}`.",
        ko: "`{key}` 값을 `{form}` 형태로 쓰세요.",
        ja: "`{key}` は `{form}` の形で書いてください。",
        zh: "请将 `{key}` 写成 `{form}`。",
    }
    move_hooks(form) {
        en: "Put each event directly under `hooks`, as in `{form}`.",
        ko: "`{form}`처럼 각 이벤트를 `hooks` 바로 아래에 두세요.",
        ja: "`{form}` のように、各イベントを `hooks` の直下に置いてください。",
        zh: "请将每个事件直接放在 `hooks` 下，如 `{form}`。",
    }
    also(first, others) {
        en: "{first} Also correct {others}.",
        ko: "{first} 다음도 고치세요: {others}.",
        ja: "{first}次も直してください: {others}。",
        zh: "{first}还需更正：{others}。",
    }
}
