//! The Claude Code sessions that are open, and which of them sets its project's model.
//!
//! Every window's status line reports its own model every few seconds. Commands that belong to no
//! session follow the one that last started or switched, so windows don't take turns.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_proto::request::Session;
use parking_lot::Mutex;

/// A session that hasn't reported for this long counts as closed.
const CLOSED_AFTER: Duration = Duration::from_secs(120);

struct OpenSession {
    id: Option<String>,
    session: Session,
    reported: Instant,
}

/// The sessions of each launch directory, with the leading one last.
#[derive(Default)]
pub struct OpenSessions(Mutex<BTreeMap<Utf8PathBuf, Vec<OpenSession>>>);

impl OpenSessions {
    /// Notes the report, and returns whether its session is the leading one.
    pub fn report(&self, dir: &Utf8Path, id: Option<&str>, session: &Session, now: Instant) -> bool {
        let mut by_dir = self.0.lock();
        by_dir.retain(|_, open| {
            open.retain(|other| now < other.reported + CLOSED_AFTER);
            !open.is_empty()
        });
        let open = by_dir.entry(dir.to_owned()).or_default();
        // A session that has switched its model counts as a new one, and so takes the lead.
        open.retain(|other| other.id.as_deref() != id || other.session == *session);
        match open.iter_mut().find(|other| other.id.as_deref() == id) {
            Some(known) => known.reported = now,
            None => open.push(OpenSession { id: id.map(str::to_owned), session: session.clone(), reported: now }),
        }
        open.last().is_some_and(|leader| leader.id.as_deref() == id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lead_passes_on_a_start_a_switch_or_a_close_but_not_on_a_refresh() {
        let sessions = OpenSessions::default();
        let start = Instant::now();
        let reports = [
            ("a", "opus", 0, true),
            ("b", "sonnet", 1, true),
            ("a", "opus", 2, false),
            ("a", "haiku", 3, true),
            ("b", "sonnet", 100, false),
            ("b", "sonnet", 200, true),
        ];
        for (id, model, second, leads) in reports {
            let session = Session { model: Some(model.to_owned()), ..Session::default() };
            let time = start + Duration::from_secs(second);
            assert_eq!(sessions.report("/p".into(), Some(id), &session, time), leads, "at {second} s");
        }
    }
}
