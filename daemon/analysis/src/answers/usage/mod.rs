//! Transcripts held against today's files.
//!
//! A [`tally`] replays digests. An [`inventory`] knows today's files by the names that transcripts give them.
//! [`items`] joins the two, and [`estimate`] fills in what older versions didn't record.

mod drift;
mod estimate;
mod inventory;
mod items;
mod needed;
mod plugins;
mod repeats;
mod start;
mod tally;
mod window;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_project::claude::models::Preferences;
use ctxc_project::fs::FileSystem;
use ctxc_project::window::counted::Counted;
use ctxc_proto::history::Event;
use ctxc_proto::usage::{ENOUGH_SESSIONS, Figures, Skipped, Totals};
use ctxc_transcript::Digest;

use self::inventory::Inventory;
use self::items::Rows;
use self::tally::Tally;
use crate::probes::packages::Packages;
use crate::project::LoadedProject;

/// A transcript, and those of its subagents.
pub struct Session<'a> {
    pub id: &'a str,
    pub project: &'a Utf8Path,
    /// The worktree that it ran in. Its files count as the project's.
    pub checkout: &'a Utf8Path,
    pub digests: Vec<&'a Digest>,
    pub unreadable_files: usize,
    /// Its file in the index is damaged, and its transcripts are gone.
    pub is_lost: bool,
}

/// A project as it is now.
pub struct Today<'a> {
    pub project: &'a LoadedProject,
    pub packages: &'a Packages,
    pub preferences: &'a Preferences,
    /// Oldest first.
    pub history: &'a [Event],
    pub fs: &'a dyn FileSystem,
}

/// The answer of `ctxc usage`, while its projects are added one by one.
pub struct Survey {
    tallies: BTreeMap<Utf8PathBuf, Tally>,
    totals: Totals,
    skipped: Skipped,
    rows: Rows,
}

impl Survey {
    /// `since` is in seconds since the Unix epoch.
    pub fn new(sessions: &[Session], since: u64) -> Self {
        let (tallies, totals) = tally::replay(sessions, since);
        let unreadable_files = sessions.iter().map(|session| session.unreadable_files).sum();
        let damaged_sessions = sessions.iter().filter(|session| session.is_lost).count();
        let mut skipped = Skipped { unreadable_files, damaged_sessions, ..Skipped::default() };
        sessions.iter().flat_map(|session| &session.digests).for_each(|digest| digest.add_skipped_to(&mut skipped));
        Self { tallies, totals, skipped, rows: Rows::default() }
    }

    /// Those that had requests, and have yet to be added.
    pub fn projects(&self) -> Vec<Utf8PathBuf> {
        self.tallies.keys().cloned().collect()
    }

    /// What is in it gets an item, used or not.
    pub fn add(&mut self, project: &Utf8Path, today: &Today) {
        let counted = Counted::new(&today.project.loaded, today.preferences);
        let inventory = Inventory::of(&counted, today.packages);
        let mut tally = self.tallies.remove(project).unwrap_or_default();
        estimate::fill_in(&mut tally, &inventory, &counted, today);
        self.rows.add(tally, Some(&inventory));
        if self.totals.sessions >= ENOUGH_SESSIONS {
            self.rows.note_referrers(&inventory, today.fs);
        }
    }

    /// A project that wasn't added is known only by its transcripts.
    pub fn finish(mut self) -> Figures {
        for tally in self.tallies.into_values() {
            self.rows.add(tally, None);
        }
        let is_complete = !self.skipped.may_hide_a_use();
        let mut items = self.rows.into_items(self.totals.input_tokens, is_complete);
        items.sort_by_key(|item| Reverse((item.total_tokens, item.uses)));
        Figures { totals: self.totals, items, skipped: self.skipped }
    }
}
