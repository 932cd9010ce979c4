//! `ctxc context --sections`: the texts that there are to pick from for `ctxc move`.

use ctxc_project::claude::models::Preferences;
use ctxc_project::error::Error;
use ctxc_project::fs::git::Repository;
use ctxc_proto::context::Section;
use ctxc_proto::request::Launch;
use ctxc_proto::usage::Figures;

use super::{ensure_belongs_to_project, headings};
use crate::fix::Editor;
use crate::fix::moves::{self, Passage, ensure_stands_alone};
use crate::fix::safety::Safety;
use crate::planner::stage::{Stage, StageInputs};
use crate::project::Loader;

impl Loader<'_> {
    /// Returns each always-on instruction file, followed by its sections.
    pub fn sections(
        self,
        launch: &Launch,
        repository: &Repository,
        preferences: &Preferences,
    ) -> Result<Vec<Section>, Error> {
        let usage = &Figures::default();
        let stage = Stage::first(StageInputs { loader: self, launch, preferences, usage })?;
        let safety = Safety::new(self.fs, self.parser(), repository, &stage.project.loaded.site);
        Ok(stage.with_editor(&safety, |_, editor| {
            let mut all = Vec::new();
            for whole in sent_files(editor) {
                all.push(describe(editor, &whole));
                all.extend(sections_in(&whole).iter().map(|section| describe(editor, section)));
            }
            all
        }))
    }
}

pub(super) fn sent_files<'a>(editor: &Editor<'a>) -> Vec<Passage<'a>> {
    let files = editor.loaded.instructions.always_on().filter(|file| !file.doc.text.is_empty());
    files.filter_map(|file| Passage::whole(editor, file).ok()).collect()
}

/// Returns the sections at every depth. The file's title doesn't count as one.
pub(super) fn sections_in<'a>(whole: &Passage<'a>) -> Vec<Passage<'a>> {
    if !whole.file.is_markdown() {
        return Vec::new();
    }
    let chapters = &whole.text.structure().chapters;
    chapters.iter().filter(|chapter| !chapter.is_title).map(|chapter| whole.section(chapter)).collect()
}

fn describe(editor: &Editor, passage: &Passage) -> Section {
    let path = &passage.file.file.path;
    let lines = passage.text.index.lines_of(&passage.span);
    let anchor = headings::unique_name(passage);
    let mut section = Section {
        source: anchor.as_ref().map_or_else(|| path.to_string(), |anchor| format!("{path}#{anchor}")),
        path: path.clone(),
        title: passage.title().map(str::to_owned),
        anchor,
        depth: 0,
        line: lines.first,
        end_line: lines.last,
        tokens: passage.own_tokens(editor),
        orders: passage.orders(),
        paths: moves::named_paths(passage.own_text(), editor.safety.indexes.layout()).into_iter().collect(),
        stays_because: ensure_belongs_to_project(editor, passage.file).err().map(|error| error.0),
    };
    if let Some(chapter) = &passage.chapter {
        section.depth = 1 + passage.text.structure().around(chapter).filter(|outer| !outer.is_title).count();
        if section.stays_because.is_none()
            && let Err(Error(reason)) = ensure_stands_alone(&passage.text, &passage.span)
        {
            section.stays_because = Some(reason);
        }
    }
    section
}
