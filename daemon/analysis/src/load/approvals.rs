//! Which projects may import files from outside their launch directory.

use std::collections::BTreeMap;

use camino::Utf8PathBuf;
use ctxc_common::bom;
use serde::Deserialize;

use crate::claude_code::ClaudeCode;
use crate::parse::{Document, Parser};

/// The projects in `.claude.json` whose outside imports are approved. Nothing else is kept.
pub(super) struct Approvals(pub Vec<Utf8PathBuf>);

impl Document for Approvals {
    fn max_bytes(_: &ClaudeCode) -> u64 {
        128 << 20
    }

    fn parse(bytes: &[u8], _: &Parser) -> Self {
        #[derive(Deserialize)]
        struct State {
            projects: BTreeMap<Utf8PathBuf, Project>,
        }
        #[derive(Deserialize)]
        struct Project {
            #[serde(rename = "hasClaudeMdExternalIncludesApproved")]
            approved: Option<bool>,
        }
        let json = bom::strip_bytes(bytes);
        let projects = serde_json::from_slice::<State>(json).into_iter().flat_map(|state| state.projects);
        Self(projects.filter(|(_, project)| project.approved == Some(true)).map(|(dir, _)| dir).collect())
    }
}
