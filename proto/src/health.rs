//! The daemon's account of itself.

use serde::{Deserialize, Serialize};

use crate::report::Outcome;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct DaemonStatus {
    pub running: bool,
    pub pid: Option<u32>,
    pub release: Option<String>,
    pub projects: usize,
    /// How many files the daemon has parsed since it started.
    pub files_parsed: usize,
    pub watches: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Diagnosis {
    pub topic: String,
    pub outcome: Outcome,
    pub detail: String,
    pub remedy: Option<String>,
}

impl Diagnosis {
    pub fn new(topic: &str, outcome: Outcome, detail: impl Into<String>) -> Self {
        Self { topic: topic.to_owned(), outcome, detail: detail.into(), remedy: None }
    }

    #[must_use]
    pub fn remedy(self, remedy: impl Into<String>) -> Self {
        Self { remedy: Some(remedy.into()), ..self }
    }
}
