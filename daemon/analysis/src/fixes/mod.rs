//! Edits that would mend findings. Each is measured by loading the edited text.
//!
//! A fix is safe only when nobody has a doubt about it: not the code that proposes it, not
//! [`safety`] on seeing which files it touches, and not [`measure`] on seeing what it does.

mod copies;
mod excerpt;
mod frontmatter;
mod imports;
mod intent;
mod listing;
mod measure;
mod mend;
mod moves;
mod offers;
mod patches;
mod planner;
mod repairs;
mod safety;
mod scopes;
mod sources;
mod workspace;

use camino::Utf8PathBuf;
use ctxc_common::bom;
use ctxc_proto::edit::Edit;

pub use self::frontmatter::set_field;
use self::workspace::Workspace;
use crate::rules::Rule;

/// Gives nothing when the files turn out not to allow the fix.
type WriteOut<'a> = dyn Fn() -> Option<Change> + 'a;

/// A fix that hasn't been written out or measured yet.
struct Idea<'a> {
    rule: &'static Rule,
    kind: &'static str,
    /// Tells it from others of its kind, and stays the same while other fixes are applied.
    key: String,
    title: String,
    /// Why a person must decide, as far as that is known before it is written out.
    doubts: Vec<String>,
    write_out: Box<WriteOut<'a>>,
}

impl<'a> Idea<'a> {
    fn new(
        rule: &'static Rule,
        kind: &'static str,
        key: impl ToString,
        title: String,
        write_out: impl Fn() -> Option<Change> + 'a,
    ) -> Self {
        Self { rule, kind, key: key.to_string(), title, doubts: Vec::new(), write_out: Box::new(write_out) }
    }

    fn doubt(mut self, doubt: impl Into<String>) -> Self {
        self.doubts.push(doubt.into());
        self
    }

    fn id(&self) -> String {
        format!("{}:{}", self.kind, self.key)
    }
}

/// An idea, written out.
#[derive(Default)]
struct Change {
    edits: Vec<Edit>,
    /// Files that hold what it removes.
    relies_on: Vec<Utf8PathBuf>,
    doubts: Vec<String>,
}

impl Change {
    fn of(edits: Vec<Edit>) -> Self {
        Self { edits, ..Self::default() }
    }

    fn doubts(mut self, doubts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.doubts.extend(doubts.into_iter().map(Into::into));
        self
    }
}

fn keeping_bom(text: &str, change: impl FnOnce(&str) -> Option<String>) -> Option<String> {
    let (bom, body) = bom::split(text);
    Some([bom, &change(body)?].concat())
}

fn line_end(text: &str) -> &'static str {
    if text.split_inclusive('\n').next().is_some_and(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" }
}
