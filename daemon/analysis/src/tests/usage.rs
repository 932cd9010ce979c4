//! Verdicts on use that a fixture spells out. The tests with real transcripts are in `tests/e2e`.

use ctxc_project::fs::FileSystem;
use ctxc_proto::usage::{ENOUGH_SESSIONS, Figures, Totals};
use ctxc_syntax::text::source::decoded;
use serde_json::json;

use super::examples::file;

const UNUSED: &str = "/unused";

/// Its kind, its name, and its path if it has one.
pub(crate) fn unused(thing: &str) -> String {
    file(UNUSED, thing)
}

pub(super) fn of(fs: &dyn FileSystem) -> Figures {
    let text = decoded(&fs.read(UNUSED.into(), u64::MAX).unwrap_or_default());
    let item = |line: &str| {
        let words: Vec<_> = line.split_whitespace().collect();
        let item = json!({
            "kind": words[0], "name": words[1], "path": words.get(2), "verdict": "unused", "sessions": ENOUGH_SESSIONS,
            "tokens": 100, "requests": 0, "total_tokens": 0, "share": 0, "uses": 0, "failures": 0, "failed_calls": 0, "estimated": false,
        });
        serde_json::from_value(item).unwrap()
    };
    let totals = Totals { sessions: ENOUGH_SESSIONS, ..Totals::default() };
    Figures { totals, items: text.lines().map(item).collect(), ..Figures::default() }
}
