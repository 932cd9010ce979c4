//! The project's working notes: `.claude/scratch/` and a learning log.

use std::sync::Arc;

use camino::Utf8Path;
use ctxc_common::project::{CLAUDE_DIR, SAVED_REPORT, SAVED_TOTALS};
use ctxc_project::documents::{Files, PlainText};
use ctxc_project::fs::Found;
use ctxc_project::fs::git::Ignores;
use ctxc_project::load::git_files::plain_text;
use ctxc_project::load::site::Site;
use ctxc_proto::summary::Totals;

const LEARNING_LOGS: [&str; 4] =
    ["learning-log.md", "learning-log.json", "learning-log.jsonl", "scratch/learning-log.md"];

#[derive(Default)]
pub(crate) struct Scratch {
    /// The scratch folder holds something besides ctxc's reports, or git ignores it.
    pub in_use: bool,
    pub saved_totals: Option<Totals>,
    pub learning_log: Option<Arc<PlainText>>,
}

impl Scratch {
    pub fn read(files: &mut Files, site: &Site) -> Self {
        let mut scratch =
            Self { in_use: is_ignored(files, &site.dir) || is_ignored(files, &site.root), ..Self::default() };
        for base in [&site.dir, &site.root] {
            let Some(claude) = files.dir_in(base, CLAUDE_DIR) else { continue };
            if scratch.learning_log.is_none() {
                scratch.learning_log = LEARNING_LOGS.iter().find_map(|name| files.document_in(&claude, name));
            }
            let Some(dir) = files.dir_in(&claude, "scratch") else { continue };
            let entries = files.list(&dir).unwrap_or_default();
            scratch.in_use |= entries.iter().any(|entry| ![SAVED_REPORT, SAVED_TOTALS].contains(&&*entry.name));
            if *base == site.dir {
                let saved = files.document_in::<PlainText>(&dir, SAVED_TOTALS);
                scratch.saved_totals = saved.and_then(|json| serde_json::from_str(&json.0).ok());
            }
        }
        scratch
    }
}

/// Whether git ignores the scratch folder by a line that names it. Ignoring all of `.claude/` sets up no such folder.
fn is_ignored(files: &mut Files, base: &Found) -> bool {
    let sample = base.real.join(".claude/scratch/output");
    Ignores::new(&base.real, "").covers(&base.real, &sample, false, |file| lines_naming_scratch(files, file))
}

fn lines_naming_scratch(files: &mut Files, ignore_file: &Utf8Path) -> Option<String> {
    let text = plain_text(files, ignore_file)?;
    Some(text.0.split_inclusive('\n').filter(|line| line.contains("scratch")).collect())
}
