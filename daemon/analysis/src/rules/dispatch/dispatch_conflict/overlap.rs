//! How alike two agents' descriptions must be to get in each other's way, given their jobs and subjects.

use super::purpose::{AgentPurpose, AgentRole, first_job};
use crate::prose::concepts::Concept;
use crate::prose::work::JobKind;

/// The threshold for two names that mean the same, which is enough by itself.
const SAME_NAME: f32 = 0.0;
/// The threshold for two names that give only a job that can be done to anything, as reviewing can.
const SAME_BROAD_JOB: f32 = 0.12;
/// The threshold for agents that each claim the other's subject, or that have one subject and differ by an empty word.
const MUTUAL: f32 = 0.25;
/// The threshold for a special case and an agent that claims it too, and for a name that says nothing.
const USUAL: f32 = 0.35;
/// The threshold for a series, such as `sql-reader` and `sql-linter`, whose members are written alike.
const SERIES: f32 = 0.65;
/// What is added to a threshold for jobs that are only akin.
const AKIN: f32 = 0.2;
/// The threshold for names that give different jobs, where only copies overlap.
const COPY: f32 = 0.9;

/// How one agent's description stands to the subjects that only the other agent's name has.
#[derive(Clone, Copy)]
enum SubjectClaim {
    /// The other agent's name has no such subjects.
    NothingToClaim,
    /// The other agent's own description doesn't have them either.
    OnlyInName,
    /// The description has them all.
    Claimed,
    /// The description leaves one of them to the other agent.
    LeftToOther,
}

/// Returns the likeness from which two agents overlap. It is `None` for different jobs, and if one agent has a subject
/// of its own, as with one template over two languages.
pub(super) fn threshold(a: &AgentPurpose, b: &AgentPurpose) -> Option<f32> {
    let by_subject = subject_threshold(a, b)?;
    match (a.role.job(), b.role.job()) {
        (Some(a), Some(b)) if a == b => Some(by_subject),
        (Some(a), Some(b)) if are_akin(a, b) => Some(by_subject + AKIN),
        (Some(job), None) if takes_on(b, job) => Some(by_subject),
        (None, Some(job)) if takes_on(a, job) => Some(by_subject),
        (None, None) => Some(by_subject),
        _ if first_job(&a.topics) == first_job(&b.topics) => Some(COPY),
        _ => None,
    }
}

/// Returns the threshold for two agents with one job, by the subjects in their names.
fn subject_threshold(a: &AgentPurpose, b: &AgentPurpose) -> Option<f32> {
    use SubjectClaim::{Claimed, LeftToOther, NothingToClaim, OnlyInName};

    let share_subject =
        a.subjects.iter().any(|&subject| b.subjects.contains(&subject) && (a.mentions(subject) || b.mentions(subject)));
    let share_narrow_job = a.role == b.role && a.role.job().is_some_and(is_narrow);
    let has_nickname = matches!(a.role, AgentRole::Described(_)) || matches!(b.role, AgentRole::Described(_));
    let threshold = match (claim(a, b), claim(b, a)) {
        (LeftToOther, _) | (_, LeftToOther) => return None,
        (OnlyInName, OnlyInName | Claimed) | (Claimed, OnlyInName) => SERIES,
        _ if has_nickname => USUAL,
        (NothingToClaim, NothingToClaim) if share_narrow_job || (share_subject && a.role == b.role) => SAME_NAME,
        (NothingToClaim, NothingToClaim) => SAME_BROAD_JOB,
        (Claimed, Claimed) if share_subject => SERIES,
        (Claimed, Claimed) => MUTUAL,
        (OnlyInName, _) | (_, OnlyInName) if share_subject || share_narrow_job => MUTUAL,
        _ => USUAL,
    };
    Some(threshold)
}

fn claim(claimant: &AgentPurpose, other: &AgentPurpose) -> SubjectClaim {
    let mut subjects = other.subjects.clone();
    subjects.retain(|subject| !claimant.subjects.contains(subject));
    if subjects.is_empty() {
        return SubjectClaim::NothingToClaim;
    }
    // A name may have a prefix that means nothing.
    subjects.retain(|&subject| other.mentions(subject));
    if subjects.is_empty() {
        SubjectClaim::OnlyInName
    } else if subjects.iter().all(|&subject| claimant.mentions(subject)) {
        SubjectClaim::Claimed
    } else {
        SubjectClaim::LeftToOther
    }
}

/// Whether an agent with no job of its own would do this one. Every expert builds.
fn takes_on(purpose: &AgentPurpose, job: JobKind) -> bool {
    purpose.mentions(Concept::Job(job)) || (purpose.role == AgentRole::Expert && job == JobKind::Build)
}

/// Whether the job says enough by itself, with no subject.
fn is_narrow(job: JobKind) -> bool {
    matches!(
        job,
        JobKind::Architect
            | JobKind::Debug
            | JobKind::Document
            | JobKind::Optimise
            | JobKind::Plan
            | JobKind::Refactor
            | JobKind::Test
    )
}

fn are_akin(a: JobKind, b: JobKind) -> bool {
    const PAIRS: [[JobKind; 2]; 7] = [
        [JobKind::Architect, JobKind::Design],
        [JobKind::Architect, JobKind::Plan],
        [JobKind::Review, JobKind::Verify],
        [JobKind::Review, JobKind::Analyse],
        [JobKind::Debug, JobKind::Fix],
        [JobKind::Explore, JobKind::Find],
        [JobKind::Document, JobKind::Write],
    ];
    PAIRS.contains(&[a, b]) || PAIRS.contains(&[b, a])
}
