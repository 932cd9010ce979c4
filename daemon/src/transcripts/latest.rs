//! The last session that was launched in a folder. It is read when it is asked for, and never stored.

use std::cmp::Reverse;

use ctxc_analysis::Opening;
use ctxc_common::project;
use ctxc_proto::request::Launch;

use super::finder;
use super::index::Index;
use super::scope::Scope;

impl Index {
    /// Of the sessions that made a request.
    pub fn latest_opening(&self, Launch { dir, env }: &Launch) -> Option<Opening> {
        let folders = self.folders(&project::user_dir(env)?, &Scope::around(dir));
        let transcripts = folders.iter().flat_map(|folder| finder::at_top(&folder.dir));
        let mut transcripts: Vec<_> = transcripts.filter(|transcript| transcript.subagent_id().is_none()).collect();
        transcripts.sort_by_key(|transcript| Reverse(transcript.stamp.changed));

        let (mut latest, mut latest_start) = (None, None);
        for transcript in transcripts {
            // It ended before that one began, as did all that follow.
            if latest_start > Some(transcript.stamp.changed / 1_000_000) {
                break;
            }
            let start = transcript.header().filter(|header| header.cwd == *dir).map(|header| header.milliseconds);
            if start > latest_start
                && let Ok(Some(opening)) = transcript.open().and_then(|input| Opening::read(input, &self.counter))
            {
                (latest, latest_start) = (Some(opening), start);
            }
        }
        latest
    }
}
