//! The last session that was launched in a folder. It is read when it is asked for, and never stored.

use std::cmp::Reverse;

use ctxc_analysis::Opening;
use ctxc_common::project;
use ctxc_proto::request::Launch;

use super::finder;
use super::index::UsageIndex;
use super::scope::SessionScope;

impl UsageIndex {
    /// How the last session began, among those that were launched in the folder and made a request.
    pub fn latest_opening(&self, Launch { dir, env }: &Launch) -> Option<Opening> {
        let folders = self.folders(&project::user_dir(env)?, &SessionScope::around(dir));
        let mut transcripts: Vec<_> = folders.iter().flat_map(|folder| finder::top_level(&folder.dir)).collect();
        transcripts.retain(|transcript| transcript.subagent_id().is_none());
        transcripts.sort_by_key(|transcript| Reverse(transcript.stamp.changed));

        let mut latest = None;
        let mut latest_start = None;
        for transcript in transcripts {
            // This session ended before the latest so far began, and so did all that follow.
            let end = transcript.stamp.changed / 1_000_000;
            if latest_start.is_some_and(|start| start > end) {
                break;
            }
            let Some(header) = transcript.header() else { continue };
            if header.cwd != *dir || latest_start.is_some_and(|start| start >= header.milliseconds) {
                continue;
            }
            if let Ok(Some(opening)) = transcript.open().and_then(|input| Opening::read(input, &self.counter)) {
                latest = Some(opening);
                latest_start = Some(header.milliseconds);
            }
        }
        latest
    }
}
