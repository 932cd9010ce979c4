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

struct Open {
    id: Option<String>,
    session: Session,
    reported: Instant,
}

/// By launch directory, the leading one last.
#[derive(Default)]
pub struct Sessions(Mutex<BTreeMap<Utf8PathBuf, Vec<Open>>>);

impl Sessions {
    /// Notes the report, and says whether its session is the leading one.
    pub fn report(&self, dir: &Utf8Path, id: Option<&str>, session: &Session, now: Instant) -> bool {
        let mut by_dir = self.0.lock();
        by_dir.retain(|_, open| {
            open.retain(|other| now < other.reported + CLOSED_AFTER);
            !open.is_empty()
        });
        let open = by_dir.entry(dir.to_owned()).or_default();
        open.retain(|other| other.id.as_deref() != id || other.session == *session);
        match open.iter_mut().find(|other| other.id.as_deref() == id) {
            Some(known) => known.reported = now,
            None => open.push(Open { id: id.map(str::to_owned), session: session.clone(), reported: now }),
        }
        open.last().is_some_and(|leader| leader.id.as_deref() == id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lead_passes_on_a_start_a_switch_or_a_close_but_not_on_a_refresh() {
        let (sessions, start) = (Sessions::default(), Instant::now());
        let leads = |id, model: &str, second| {
            let session = Session { model: Some(model.to_owned()), ..Session::default() };
            sessions.report("/p".into(), Some(id), &session, start + Duration::from_secs(second))
        };
        assert!(leads("a", "opus", 0));
        assert!(leads("b", "sonnet", 1));
        assert!(!leads("a", "opus", 2));
        assert!(leads("a", "haiku", 3));
        assert!(!leads("b", "sonnet", 100));
        assert!(leads("b", "sonnet", 200));
    }
}
