//! How alike two agents' descriptions must be to get in each other's way, given their jobs and subjects.

use super::concepts::Concept;
use super::remit::{Remit, Role, first_job};
use crate::prose::work::Job;

/// Two names that mean the same are enough.
const SAME_NAME: f32 = 0.0;
/// Unless all they give is a job that can be done to anything, as reviewing can.
const SAME_BROAD_JOB: f32 = 0.12;
/// Of two that each claim the other's subject, or that have one subject and differ by a word that says nothing.
const MUTUAL: f32 = 0.25;
/// Of a special case and one that claims it too, and where a name says nothing.
const USUAL: f32 = 0.35;
/// Of two in a series, such as `sql-reader` and `sql-linter`, which are written alike and mention each other.
const SERIES: f32 = 0.65;
/// Added for jobs that are only akin.
const AKIN: f32 = 0.2;
/// Only copies overlap although their names give different jobs.
const COPY: f32 = 0.9;

/// How one agent's description stands to what only the other's name has.
#[derive(Clone, Copy, PartialEq)]
enum Claim {
    /// The other's name has nothing more than its own.
    Moot,
    /// The other's own description doesn't have it either.
    Unspoken,
    Claimed,
    LeftToIt,
}

/// The likeness from which they overlap. `None` for different jobs, and if one has a subject of its own,
/// as with one template over two languages.
pub(super) fn threshold(a: &Remit, b: &Remit) -> Option<f32> {
    let share_subject =
        a.subjects.iter().any(|&subject| b.subjects.contains(&subject) && (a.mentions(subject) || b.mentions(subject)));
    let share_narrow_job = a.role == b.role && a.role.job().is_some_and(is_narrow);
    let have_nickname = [a, b].iter().any(|remit| matches!(remit.role, Role::Described(_)));
    let by_subject = match (claim(a, b), claim(b, a)) {
        (Claim::LeftToIt, _) | (_, Claim::LeftToIt) => return None,
        (Claim::Unspoken, Claim::Unspoken | Claim::Claimed) | (Claim::Claimed, Claim::Unspoken) => SERIES,
        _ if have_nickname => USUAL,
        (Claim::Moot, Claim::Moot) if share_narrow_job || (share_subject && a.role == b.role) => SAME_NAME,
        (Claim::Moot, Claim::Moot) => SAME_BROAD_JOB,
        (Claim::Claimed, Claim::Claimed) if share_subject => SERIES,
        (Claim::Claimed, Claim::Claimed) => MUTUAL,
        (Claim::Unspoken, _) | (_, Claim::Unspoken) if share_subject || share_narrow_job => MUTUAL,
        _ => USUAL,
    };
    match (a.role.job(), b.role.job()) {
        (Some(a), Some(b)) if a == b => Some(by_subject),
        (Some(a), Some(b)) if are_akin(a, b) => Some(by_subject + AKIN),
        (Some(job), None) if takes_on(b, job) => Some(by_subject),
        (None, Some(job)) if takes_on(a, job) => Some(by_subject),
        (None, None) => Some(by_subject),
        _ => (first_job(&a.topics) == first_job(&b.topics)).then_some(COPY),
    }
}

fn claim(claimant: &Remit, other: &Remit) -> Claim {
    let own: Vec<_> = other.subjects.iter().copied().filter(|subject| !claimant.subjects.contains(subject)).collect();
    // A name may have a prefix that means nothing.
    let borne_out: Vec<_> = own.iter().copied().filter(|&subject| other.mentions(subject)).collect();
    if own.is_empty() {
        Claim::Moot
    } else if borne_out.is_empty() {
        Claim::Unspoken
    } else if borne_out.iter().all(|&subject| claimant.mentions(subject)) {
        Claim::Claimed
    } else {
        Claim::LeftToIt
    }
}

/// For one with no job of its own. Every expert builds.
fn takes_on(remit: &Remit, job: Job) -> bool {
    remit.mentions(Concept::Job(job)) || (remit.role == Role::Expert && job == Job::Build)
}

fn is_narrow(job: Job) -> bool {
    matches!(job, Job::Architect | Job::Debug | Job::Document | Job::Optimise | Job::Plan | Job::Refactor | Job::Test)
}

fn are_akin(a: Job, b: Job) -> bool {
    const PAIRS: [[Job; 2]; 7] = [
        [Job::Architect, Job::Design],
        [Job::Architect, Job::Plan],
        [Job::Review, Job::Verify],
        [Job::Review, Job::Analyse],
        [Job::Debug, Job::Fix],
        [Job::Explore, Job::Find],
        [Job::Document, Job::Write],
    ];
    PAIRS.contains(&[a, b]) || PAIRS.contains(&[b, a])
}
