//! Holds the real `ctxc` against what Claude Code was seen to do with the synthetic projects in `cases/`.
//!
//! A case's files carry marker words that start with `ZZ`. Claude Code was run on each case against a mock of the API,
//! and the case records which markers reached the model, or whether a hook, server or deny rule took effect.
//! `case.rs` describes the fields that lay a case out, and `expected.rs` the fields that hold its result.
//!
//! To run one case: `CTXC_TEST_CASE=agents-md-alone cargo test --test conformance`.

mod case;
mod expected;
mod markers;
mod scratch;
mod suite;

use expected::{LaunchMarkers, ReadMarkers, SubagentMarkers, WiringOutcome};

#[test]
fn loading() {
    suite::assert_passes::<LaunchMarkers>("loading");
}

#[test]
fn loading_more() {
    suite::assert_passes::<LaunchMarkers>("loading-more");
}

#[test]
fn touch() {
    suite::assert_passes::<ReadMarkers>("touch");
}

#[test]
fn spawn() {
    suite::assert_passes::<SubagentMarkers>("spawn");
}

#[test]
fn wiring() {
    suite::assert_passes::<WiringOutcome>("wiring");
}
