//! Moving a JSON value into the file that Claude Code reads it from.

use camino::Utf8Path;
use ctxc_project::load::wiring::servers::SERVERS_KEY;
use ctxc_syntax::json::edit::Part;
use ctxc_syntax::json::edit::merge::{Depth, merged};
use ctxc_syntax::json::edit::secrets::has_secret;

use crate::rules::prelude::*;

/// Puts `value` under `keys` in the file `to`, which is made if it isn't there. `from` is the file that had it.
pub(crate) fn adding(
    editor: &Editor,
    to: &Utf8Path,
    keys: &[&str],
    value: Part,
    from: Option<&Utf8Path>,
) -> Option<Edit> {
    let depth = if keys == [SERVERS_KEY] { Depth::Top } else { Depth::All };
    let with_value = |text: &str| merged(text, keys, value, depth).filter(|text| !has_secret(text));
    if editor.is_free(to) {
        Some(Edit::Create { path: to.to_owned(), text: with_value("")?, source: from.map(Utf8Path::to_owned) })
    } else {
        editor.rewrite(&Found::real_file(to), with_value)
    }
}

/// Whether text would go from a file which only this user has into one that teammates get. No fix does that, since any
/// argument in it can be a password.
pub(crate) fn would_share(editor: &Editor, from: &Utf8Path, to: &Utf8Path) -> bool {
    let is_personal = |path: &Utf8Path| {
        editor.safety.is_ignored(path) || path.file_name().is_some_and(|name| name.contains(".local."))
    };
    is_personal(from) && !is_personal(to)
}
