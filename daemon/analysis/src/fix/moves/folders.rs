//! Making a text load with some folders.

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::project::AGENTS_MD;
use ctxc_project::error::Error;
use ctxc_project::model::instruction::Instruction;
use ctxc_syntax::paths::relative_link;
use ctxc_syntax::text::lines::line_end;

use super::places::{ensure_may_receive, folder_instructions, governed_folder};
use super::receiver::Receiver;
use super::{Changes, Patterns};
use crate::fix::Editor;
use crate::fix::links::as_import;
use crate::fix::markdown::targets::Form;

/// The instruction files of the folders that a text moves to.
pub(super) struct FolderFiles {
    /// The file that is to hold the text.
    pub holder: Utf8PathBuf,
    /// The files that are to import the holder.
    pub importers: Vec<Utf8PathBuf>,
}

impl FolderFiles {
    pub fn choose(editor: &Editor, folders: &Patterns, source: &Instruction) -> Result<Self, Error> {
        let mut files: Vec<_> = folders.iter().map(|folder| folder_instructions(editor, folder, source)).collect();
        // The other folders get all that the holder has, so a new file is best.
        let best = files.iter().find(|path| editor.is_free(path)).or(files.first());
        let mut holder = best.ok_or_else(|| Error("no folder was named".to_owned()))?.clone();
        // Other agents read a folder's `AGENTS.md` too, and so keep the text.
        if source.file.real.ends_with(AGENTS_MD) {
            holder = governed_folder(&holder).join(AGENTS_MD);
        }
        files.retain(|path| *path != holder);
        Ok(Self { holder, importers: files })
    }
}

/// Makes `importer` import the document, unless it does already. `source` is the file that has brought it so far.
pub(super) fn add_import(
    editor: &Editor,
    importer: &Utf8Path,
    document: &Utf8Path,
    source: &Utf8Path,
    changes: &mut Changes,
) -> Result<(), Error> {
    ensure_may_receive(editor, importer, source)?;
    let import = format!("@{}", as_import(&relative_link(importer.parent().unwrap_or(importer), document)));
    let Some(receiver) = Receiver::at_end(editor, importer)? else {
        let newline = editor.text(source).map_or("\n", |text| line_end(text.body()));
        changes.create(importer, import + newline, source);
        return Ok(());
    };
    let imports = receiver.text.structure().targets.iter().filter(|target| target.form == Form::Import);
    let mut imported = imports
        .filter_map(|target| editor.links.follow(importer, &receiver.text.body()[target.span.clone()], Form::Import));
    if !imported.any(|link| link.path == document) {
        changes.receive(importer, receiver.inserting(&import), source);
    }
    Ok(())
}
