//! The answer of `ctxc optimize` and `ctxc move`, which is also their JSON.

use camino::Utf8Path;
use ctxc_proto::edit::{Destination, Move, Proposal, ProposedFix, Suggestion};
use ctxc_proto::summary::Summary;
use serde::Serialize;

#[derive(Serialize)]
pub struct EditOutcome {
    /// How many of `fixes` were written.
    pub applied: usize,
    pub before: Summary,
    /// The summary with the planned fixes, measured on the edited text in memory.
    pub predicted: Summary,
    /// The summary measured on the files once they are written. Until then, it is the prediction.
    pub after: Summary,
    pub target: Option<TargetResult>,
    pub fixes: Vec<ProposedFix>,
    pub superseded: Vec<String>,
    pub has_more: bool,
    pub largest_left: Vec<LargestLeft>,
}

impl EditOutcome {
    /// The suggested commands are written to be typed in the folder `here`.
    pub fn new(proposal: Proposal, here: &Utf8Path) -> Self {
        let mut largest_left = Vec::new();
        for Suggestion { name, tokens, orders, request } in proposal.largest_left {
            largest_left.push(LargestLeft { name, tokens, orders, command: move_command(&request, here) });
        }
        Self {
            applied: 0,
            before: proposal.before,
            predicted: proposal.after.clone(),
            after: proposal.after,
            target: None,
            fixes: proposal.fixes,
            superseded: proposal.superseded,
            has_more: proposal.has_more,
            largest_left,
        }
    }
}

/// A text that only the user can decide to move.
#[derive(Serialize)]
pub struct LargestLeft {
    pub name: String,
    pub tokens: usize,
    pub orders: usize,
    /// The command that moves the text, as it is typed in the current folder.
    pub command: String,
}

#[derive(Serialize)]
pub struct TargetResult {
    pub tokens: usize,
    pub met: bool,
}

impl TargetResult {
    pub fn new(tokens: usize, after: &Summary) -> Self {
        Self { tokens, met: after.totals.always_tokens <= tokens }
    }
}

/// Returns the `ctxc move` command line, as it is typed in the folder `here`.
fn move_command(Move { file, heading, destination }: &Move, here: &Utf8Path) -> String {
    let source = match heading {
        Some(heading) => format!("{}#{heading}", typed_path(file, here)),
        None => typed_path(file, here),
    };
    let mut words = vec![source];
    match destination {
        Destination::Folders(folders) => {
            for folder in folders {
                words.extend(["--folder".to_owned(), typed_path(folder, here)]);
            }
        }
        Destination::Document(path) => words.extend(["--document".to_owned(), typed_path(path, here)]),
        Destination::Paths { base, patterns } => {
            words.push("--paths".to_owned());
            words.extend(patterns.iter().map(|pattern| typed_path(&base.join(pattern), here)));
        }
    }
    let quoted: Vec<_> = words.iter().map(|word| shlex::try_quote(word).unwrap_or(word.into())).collect();
    format!("ctxc move {}", quoted.join(" "))
}

/// Returns the path relative to `here`, unless it would then be empty or look like a flag.
fn typed_path(path: &Utf8Path, here: &Utf8Path) -> String {
    match path.strip_prefix(here) {
        Ok(below) if !below.as_str().is_empty() && !below.as_str().starts_with('-') => below.to_string(),
        _ => path.to_string(),
    }
}
