//! The four kinds of recorded result, and how each is compared with an answer of `ctxc`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::markers::{self, Markers};
use crate::scratch::ScratchProject;

pub trait RecordedResult: DeserializeOwned + Sync {
    /// Asks `ctxc` about the project, and describes each way in which its answer differs from the record.
    fn differences(&self, project: &ScratchProject) -> Result<Vec<String>>;
}

/// The markers in the first request of a session.
#[derive(Deserialize)]
pub struct LaunchMarkers {
    loaded: Markers,
}

/// The markers in the request that follows a read, for each file. Each file was read in a session of its own.
#[derive(Deserialize)]
pub struct ReadMarkers {
    reads: BTreeMap<String, Markers>,
}

/// The markers in the first request of the subagent named `agent`.
#[derive(Deserialize)]
pub struct SubagentMarkers {
    agent: String,
    loaded: Markers,
}

/// Whether the hook ran, the MCP server started or the deny rule held.
#[derive(Deserialize)]
pub struct WiringOutcome {
    /// When this is true, `ctxc` must report no silent failure at all.
    works: bool,
    /// The file in which `ctxc` must report a silent failure when `works` is false.
    blame: String,
}

impl RecordedResult for LaunchMarkers {
    fn differences(&self, project: &ScratchProject) -> Result<Vec<String>> {
        let actual = context_markers(project, &[], |entry| entry.load == "always")?;
        Ok(Vec::from_iter(markers::difference("always-on text", &self.loaded, &actual)))
    }
}

impl RecordedResult for ReadMarkers {
    fn differences(&self, project: &ScratchProject) -> Result<Vec<String>> {
        let mut differences = Vec::new();
        for (file, expected) in &self.reads {
            let path = project.cwd.join(file);
            let actual = context_markers(project, &["--for", &path.to_string_lossy()], |entry| entry.sent)?;
            differences.extend(markers::difference(&format!("text after reading {file}"), expected, &actual));
        }
        Ok(differences)
    }
}

impl RecordedResult for SubagentMarkers {
    fn differences(&self, project: &ScratchProject) -> Result<Vec<String>> {
        let actual = context_markers(project, &["--agent", &self.agent], |entry| entry.sent)?;
        Ok(Vec::from_iter(markers::difference("the subagent's text", &self.loaded, &actual)))
    }
}

impl RecordedResult for WiringOutcome {
    fn differences(&self, project: &ScratchProject) -> Result<Vec<String>> {
        let mut findings = project.ctxc::<ReportJson>(&["report"])?.findings;
        findings.retain(|finding| finding.silent);

        let blamed = project.root.join(&self.blame);
        let is_blamed = findings.iter().any(|finding| finding.path == blamed);
        let expected = if self.works && !findings.is_empty() {
            "no silent finding, since this works".to_owned()
        } else if !self.works && !is_blamed {
            format!("a silent finding in {}, since this does nothing", self.blame)
        } else {
            return Ok(Vec::new());
        };

        let mut actual = Vec::new();
        for finding in findings {
            actual.push(format!("{} in {}: {}", finding.rule, finding.path.display(), finding.message));
        }
        Ok(vec![format!("silent findings\n  expected: {expected}\n  actual:   {actual:?}")])
    }
}

/// Returns the markers in the entries of `ctxc context` that `is_counted` accepts.
fn context_markers(project: &ScratchProject, options: &[&str], is_counted: fn(&EntryJson) -> bool) -> Result<Markers> {
    let answer: ContextJson = project.ctxc(&[&["context", "--text"], options].concat())?;
    let mut text = String::new();
    for entry in &answer.entries {
        if is_counted(entry) {
            text.push_str(entry.text.as_deref().context("an entry that is sent has no text")?);
            text.push('\n');
        }
    }
    // A text can hold the scratch folder's random name, which could spell a marker.
    Ok(markers::find(&text.replace(&*project.root.to_string_lossy(), "")))
}

// These types are not those of `ctxc-proto`, so that a renamed field of the JSON fails the cases.

#[derive(Deserialize)]
struct ContextJson {
    entries: Vec<EntryJson>,
}

#[derive(Deserialize)]
struct EntryJson {
    load: String,
    sent: bool,
    text: Option<String>,
}

#[derive(Deserialize)]
struct ReportJson {
    findings: Vec<FindingJson>,
}

#[derive(Deserialize)]
struct FindingJson {
    rule: String,
    path: PathBuf,
    message: String,
    silent: bool,
}
