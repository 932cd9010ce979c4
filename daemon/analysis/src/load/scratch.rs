//! The project's working notes: `.claude/scratch/` and a learning log.

use std::sync::Arc;

use ctxc_proto::report::{SAVED_REPORT, SAVED_TOTALS};
use ctxc_proto::summary::Totals;
use ignore::gitignore::GitignoreBuilder;

use super::plugins::Json;
use super::site::Site;
use crate::fs::{Files, Found};
use crate::parse::PlainText;

const LEARNING_LOGS: [&str; 4] =
    ["learning-log.md", "learning-log.json", "learning-log.jsonl", "scratch/learning-log.md"];

#[derive(Default)]
pub(crate) struct Scratch {
    /// It holds something besides ctxc's reports, or git ignores it.
    pub in_use: bool,
    pub saved_totals: Option<Totals>,
    pub learning_log: Option<Arc<PlainText>>,
}

impl Scratch {
    pub fn read(files: &mut Files, site: &Site) -> Self {
        let mut scratch =
            Self { in_use: is_ignored(files, &site.dir) || is_ignored(files, &site.root), ..Self::default() };
        for base in [&site.dir, &site.root] {
            let Some(claude) = files.dir_in(base, ".claude") else { continue };
            scratch.learning_log =
                scratch.learning_log.or_else(|| LEARNING_LOGS.iter().find_map(|name| files.document_in(&claude, name)));
            let Some(dir) = files.dir_in(&claude, "scratch") else { continue };
            let entries = files.list(&dir).unwrap_or_default();
            scratch.in_use |= entries.iter().any(|entry| ![SAVED_REPORT, SAVED_TOTALS].contains(&&*entry.name));
            if *base == site.dir {
                let saved = files.document_in::<Json>(&dir, SAVED_TOTALS);
                scratch.saved_totals = saved.and_then(|json| serde_json::from_value(json.0.clone()).ok());
            }
        }
        scratch
    }
}

/// By a line that names it: ignoring all of `.claude/` sets up no scratch folder.
fn is_ignored(files: &mut Files, base: &Found) -> bool {
    let mut builder = GitignoreBuilder::new("");
    [(".gitignore", ".claude/scratch/output"), (".claude/.gitignore", "scratch/output")].into_iter().any(
        |(name, sample)| {
            let Some(file) = files.document_in::<PlainText>(base, name).filter(|file| file.0.contains("scratch"))
            else {
                return false;
            };
            for line in file.0.lines().filter(|line| line.contains("scratch")) {
                // Git skips a line that isn't a pattern, too.
                let _ = builder.add_line(None, line);
            }
            builder.build().is_ok_and(|rules| rules.matched_path_or_any_parents(sample, false).is_ignore())
        },
    )
}
