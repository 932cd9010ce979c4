//! Writes the two lines that can announce a skill.

use ctxc_syntax::text::source::shortened;

use crate::documents::Files;
use crate::load::settings::Settings;
use crate::model::line::SentLine;

pub(super) struct SkillLines {
    /// The line without the description.
    pub name_line: SentLine,
    pub full_line: SentLine,
}

impl SkillLines {
    pub fn new(files: &mut Files, label: &str, summary: &str, settings: &Settings) -> Self {
        let summary = shortened(summary, settings.description_cap(files.parser.claude), "…");
        Self {
            name_line: SentLine::new(files, format!("- {label}")),
            full_line: SentLine::new(files, format!("- {label}: {summary}")),
        }
    }
}
