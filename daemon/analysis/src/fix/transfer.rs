//! Moving a JSON value into the file that Claude Code reads it from.

use camino::Utf8Path;
use ctxc_project::fs::Found;
use ctxc_project::load::servers::SERVERS_KEY;
use ctxc_syntax::json::edit::JsonCursor;
use ctxc_syntax::json::edit::merge::{MergeDepth, merged};
use ctxc_syntax::json::edit::secrets::has_secret;

use super::editor::Editor;
use super::file_edit::FileEdit;

/// Puts `value` under `keys` in the file `to`, which is made if it isn't there. `from` is the file that had it.
pub(crate) fn adding(
    editor: &Editor,
    to: &Utf8Path,
    keys: &[&str],
    value: JsonCursor,
    from: Option<&Utf8Path>,
) -> Option<FileEdit> {
    if editor.is_free(to) {
        let text = with_value("", keys, value)?;
        return Some(FileEdit::Create { path: to.to_owned(), text, source: from.map(Utf8Path::to_owned) });
    }
    editor.rewrite(&Found::real_file(to), |text| with_value(text, keys, value))
}

/// Returns `text` with the value merged in, or `None` if the two disagree or the result holds a secret.
fn with_value(text: &str, keys: &[&str], value: JsonCursor) -> Option<String> {
    let depth = if keys == [SERVERS_KEY] { MergeDepth::Top } else { MergeDepth::All };
    let merged = merged(text, keys, value, depth)?;
    if has_secret(&merged) { None } else { Some(merged) }
}

/// Whether text would go from a file which only this user has into one that teammates get. No fix does that, since any
/// argument in it can be a password.
pub(crate) fn would_share(editor: &Editor, from: &Utf8Path, to: &Utf8Path) -> bool {
    is_personal(editor, from) && !is_personal(editor, to)
}

fn is_personal(editor: &Editor, path: &Utf8Path) -> bool {
    editor.safety.is_ignored(path) || path.file_name().is_some_and(|name| name.contains(".local."))
}
