//! What a body orders to be done. Each search errs towards yes, which raises no alarm.

use ctxc_common::pattern;
use ctxc_syntax::markdown::prose::Prose;

/// Whether some sentence orders a change to files.
pub(crate) fn orders_writing(prose: &Prose) -> bool {
    prose.says(pattern!(
        r"(?m)(?:^[-*#> \t0-9.)\[\]]*|[.:,] \**|\b(?:and|then|to|you|will|must) )",
        r"(?:write|edit|create|fix|implement|update|delete|remove|add|save|generate|refactor|apply|modify|rename|move|commit|format|scaffold|append)\b",
        "|작성|수정|생성|저장|作成|修正|保存|編集|创建|修改|生成|写入",
    ))
}

/// Whether some sentence orders a command to be run, or the file has a block of shell code.
pub(crate) fn orders_running(prose: &Prose) -> bool {
    let order = pattern!(
        r"(?m)(?:^[-*#> \t0-9.)\[\]]*|[.:,] \**|\b(?:and|then|to|you|will|must) )(?:run|execute|install|build|deploy|push|start|launch)\b",
        "|실행|実行|运行|执行",
    );
    let shell_fence = pattern!(r"```(?:bash|sh|shell|zsh|console|powershell)");
    shell_fence.is_match(&prose.lower) || prose.says(order)
}
