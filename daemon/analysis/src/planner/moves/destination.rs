//! Checking the destination that a user has named, and making its paths start at the launch directory.

use camino::Utf8Path;
use ctxc_project::error::Error;
use ctxc_proto::edit;
use ctxc_syntax::paths::{normalized, relative_link};

use crate::fix::Editor;
use crate::fix::moves::{MoveDestination, Patterns};

pub(super) fn resolve(editor: &Editor, wanted: &edit::Destination) -> Result<MoveDestination, Error> {
    match wanted {
        edit::Destination::Folders(folders) => {
            let folders: Vec<_> = folders.iter().map(|path| folder(editor, path)).collect::<Result<_, _>>()?;
            Ok(MoveDestination::Folders(folders.iter().map(String::as_str).collect()))
        }
        edit::Destination::Paths { base, patterns } => {
            let patterns: Vec<_> =
                patterns.iter().map(|written| pattern(editor, base, written)).collect::<Result<_, _>>()?;
            let patterns: Patterns = patterns.iter().map(String::as_str).collect();
            let wanted = patterns.iter().filter(|pattern| !pattern.starts_with('!'));
            if patterns.unmatched(editor).len() == wanted.count() {
                return Err(Error(format!(
                    "{} matches no file of the project, so the text would never load",
                    patterns.shown()
                )));
            }
            Ok(MoveDestination::Paths(patterns))
        }
        edit::Destination::Document(path) if editor.list(path).is_some() => {
            Err(Error(format!("{} is a folder, and --document takes a file", editor.show(path))))
        }
        edit::Destination::Document(path) => Ok(MoveDestination::Document(path.clone())),
    }
}

/// Returns the folder's path from the launch directory, with a slash at its end.
fn folder(editor: &Editor, path: &Utf8Path) -> Result<String, Error> {
    if editor.list(path).is_none() {
        return Err(Error(format!("{} is not a folder", editor.show(path))));
    }
    Ok(below_launch(editor, path)? + "/")
}

/// Returns a pattern that was written in the folder `base`, as it must read from the launch directory.
fn pattern(editor: &Editor, base: &Utf8Path, written: &str) -> Result<String, Error> {
    if let Some(negated) = written.strip_prefix('!') {
        return Ok(format!("!{}", pattern(editor, base, negated)?));
    }
    let path = normalized(&base.join(written));
    let named = path.as_str().strip_suffix("**").map_or(&*path, Utf8Path::new);
    if editor.list(named).is_some() {
        let folder = folder(editor, named)?;
        if Patterns::from_iter([&*folder]).has_folder_that_is_no_pattern() {
            return Err(Error(format!("as a pattern, `{folder}` would not match that folder; use --folder")));
        }
        return Ok(folder);
    }
    if written.contains('/') {
        return below_launch(editor, &path);
    }
    // Without a slash, a pattern matches at any depth.
    if base == editor.loaded.site.dir.real {
        return Ok(written.to_owned());
    }
    below_launch(editor, &base.join("**").join(written))
}

fn below_launch(editor: &Editor, path: &Utf8Path) -> Result<String, Error> {
    let launch = &editor.loaded.site.dir.real;
    match path.strip_prefix(launch) {
        Ok(below) if !below.as_str().is_empty() => Ok(relative_link("".into(), below)),
        _ => Err(Error(format!("{path} is not below {launch}, where the text loads today"))),
    }
}
