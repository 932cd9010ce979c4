//! `ctxc` alone: what is broken, what it costs, what is unused, and what to do first.

use anyhow::Result;
use ctxc_proto::report::{Report, Severity};
use ctxc_proto::request::{self, Extent, Wanted};
use ctxc_proto::summary::Cost;
use ctxc_proto::usage::{Usage, Verdict};

use super::{ProjectLink, queries, setup};
use crate::cli::QueryArgs;
use crate::console;
use crate::render::brief::{self, Step};

pub fn brief() -> Result<()> {
    let args = QueryArgs::default();
    let mut project = ProjectLink::new(&args)?;
    if !project.ask(|query| request::Status { query })?.configured {
        return queries::status(&args);
    }
    let usage = project.ask(|query| request::Usage { query, since: None, all: false })?;
    // The report would otherwise guess a language, and there is no flag here to overrule that.
    project.query.choices.language = Some(usage.language);
    let report = project.ask(|query| request::Report { query })?;
    let step = next_step(&project, &report, &usage)?;
    console::show(&brief::brief(&report, &usage, step, project.started_below.as_deref(), &project.formatter()))
}

fn next_step(project: &ProjectLink, report: &Report, usage: &Usage) -> Result<Step> {
    let broken = report.findings.iter().filter(|finding| finding.is_broken());
    let mut broken: Vec<_> = broken.map(|finding| finding.rule.to_string()).collect();
    broken.dedup();
    if !broken.is_empty() {
        return Ok(if has_fix(project, broken)? { Step::Repair } else { Step::RepairByHand });
    }
    if report.findings.iter().any(|finding| finding.severity == Severity::Critical && finding.saves_tokens == 0) {
        return Ok(Step::Read);
    }
    if usage.figures.items.iter().any(|item| item.verdict == Verdict::Unused) {
        return Ok(Step::SwitchOff);
    }
    let savings = report.findings.iter().filter(|finding| finding.saves_tokens > 0);
    let mut savings: Vec<_> = savings.map(|finding| finding.rule.to_string()).collect();
    savings.dedup();
    Ok(if !savings.is_empty() && has_fix(project, savings)? {
        Step::Cut
    } else if report.summary.cost != Cost::Comfortable {
        Step::SeeCost
    } else if report.findings.iter().any(|finding| finding.severity != Severity::Info) {
        Step::Read
    } else if setup::is_worth_suggesting(&project.query.launch) {
        Step::SetUp
    } else {
        Step::Nothing
    })
}

/// A rule that has fixes may have none for these files, so only `optimize` itself can tell.
fn has_fix(project: &ProjectLink, rules: Vec<String>) -> Result<bool> {
    let wanted = Wanted { rules, extent: Extent::Next, ..Wanted::default() };
    Ok(!project.ask(|query| request::Optimize { query, wanted })?.fixes.is_empty())
}
