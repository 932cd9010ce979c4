//! What to do about a JSON file that Claude Code refuses.

use super::names::name_list;
use crate::claude_code::shape::{Flaw, Misfit};
use crate::load::refusal::Cause;
use crate::rules::prelude::*;

pub(crate) fn advice(cause: &Cause) -> Text {
    match cause {
        Cause::Unreadable(_) => make_readable(),
        Cause::NotJson => make_strict(),
        Cause::Misfit(first, others) if others.is_empty() => for_misfit(first),
        Cause::Misfit(first, others) => {
            let others: Vec<_> = others.iter().map(|(key, line)| format!("{key}:{line}")).collect();
            also(for_misfit(first), name_list(others.iter().map(String::as_str)))
        }
    }
}

pub(crate) fn for_misfit(misfit: &Misfit) -> Text {
    match &misfit.flaw {
        Flaw::Wrong(form) | Flaw::Missing(form) => write_as(misfit.key(), form),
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
        en: "Remove comments and trailing commas.",
        ko: "주석과 후행 쉼표를 제거하세요.",
        ja: "コメントと末尾のカンマを削除してください。",
        zh: "删除注释和尾随逗号。",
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
