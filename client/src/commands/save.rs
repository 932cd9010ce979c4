//! `ctxc report --save`.

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::project::{CLAUDE_DIR, SAVED_REPORT, SAVED_TOTALS};
use ctxc_common::repository::{goes_through_dot_git, nearest_root};
use ctxc_proto::edit::Edit;
use ctxc_proto::report::Report;
use ctxc_proto::request;
use ctxc_proto::summary::Totals;
use xxhash_rust::xxh3::xxh3_64;

use super::ProjectLink;
use crate::apply::{self, disk};
use crate::page::markdown;
use crate::render::{self, Formatter};
use crate::words;

/// Saves the report and its totals, and returns the report's path.
pub fn save(project: &ProjectLink, report: &Report, formatter: &Formatter) -> Result<Utf8PathBuf> {
    let summary = &report.summary;
    let markdown = shareable_markdown(project, report, formatter)?;
    let dir = summary.project.join(CLAUDE_DIR).join("scratch");
    let report_path = dir.join(SAVED_REPORT);
    let totals_path = dir.join(SAVED_TOTALS);
    let root = nearest_root(&summary.project);
    let old_report = read(&report_path, root)?;
    let old_totals = read(&totals_path, root)?;
    let replaces_only_ours =
        old_report.as_deref().is_none_or(is_unedited_report) && old_totals.as_deref().is_none_or(is_unedited_totals);
    let edits = [
        Edit::write(&report_path, old_report, signed(&markdown)),
        Edit::write(totals_path, old_totals, to_json(&summary.totals)?),
    ];
    // If each save were recorded, it would stand between `ctxc undo` and the fixes before it.
    if replaces_only_ours {
        apply::apply_unrecorded(&edits)?;
    } else {
        project.edit_run("report --save").apply(&edits)?;
    }
    Ok(report_path)
}

fn shareable_markdown(project: &ProjectLink, report: &Report, formatter: &Formatter) -> Result<String> {
    let shareable = project.ask(|query| request::ShareableReport { query })?;
    let mut page = render::report::report(&shareable, true, None, formatter);
    let left_out = report.findings.len().saturating_sub(shareable.findings.len());
    if left_out > 0 {
        page.text(formatter.say(words::report::left_out_of_saved(left_out)));
    }
    Ok(markdown::render(&page))
}

/// Reads a file that is about to be replaced. Links are refused: they come with the repository, and can lead anywhere.
fn read(path: &Utf8Path, root: &Utf8Path) -> Result<Option<String>> {
    let real = disk::resolved(path);
    let is_inside = real.strip_prefix(root).is_ok_and(|inner| !goes_through_dot_git(inner));
    ensure!(is_inside && !path.is_symlink(), "the report was not saved, because a link takes {path} elsewhere");
    Ok(if path.exists() { Some(apply::read_text(path)?) } else { None })
}

fn signed(markdown: &str) -> String {
    format!("{markdown}\n<!-- ctxc {:016x} -->\n", xxh3_64(markdown.as_bytes()))
}

fn is_unedited_report(text: &str) -> bool {
    text.rsplit_once("\n<!-- ctxc ").is_some_and(|(markdown, _)| signed(markdown) == text)
}

fn to_json(totals: &Totals) -> Result<String> {
    Ok(serde_json::to_string_pretty(totals)? + "\n")
}

fn is_unedited_totals(text: &str) -> bool {
    serde_json::from_str(text).is_ok_and(|totals| to_json(&totals).is_ok_and(|json| json == text))
}
