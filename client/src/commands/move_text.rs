//! `ctxc move`.

use std::path::Path;

use anyhow::{Context, Result};
use camino::Utf8PathBuf;
use ctxc_proto::edit::{self, Destination};
use ctxc_proto::request;

use super::ProjectLink;
use crate::cli::{MoveArgs, QueryArgs};
use crate::render::outcome::EditOutcome;
use crate::{console, launch, render};

pub fn move_text(args: &MoveArgs) -> Result<()> {
    let mut project = ProjectLink::new(&QueryArgs { path: None, json: args.json, answer: args.answer.clone() })?;
    let (file, heading) = file_and_heading(&args.source)?;
    let wanted = edit::Move { file, heading, destination: destination(args)? };
    let mut outcome = EditOutcome::new(project.ask(|query| request::Move { query, wanted })?, &launch::current_dir()?);
    // The text may belong to a folder above this one.
    project.query.launch.dir.clone_from(&outcome.before.project);
    let fix = outcome.fixes.first().context("the daemon proposed nothing")?;

    let mut is_agreed = args.yes;
    if !args.json {
        console::show(&render::moves::preview(fix, &project.formatter()))?;
        is_agreed = !args.dry_run && console::confirm("Move it?", args.yes)?;
    }
    if is_agreed {
        project.edit_run("move").apply_fix(fix)?;
        outcome.applied = 1;
        outcome.after = project.ask(|query| request::Status { query })?;
    }
    if args.json {
        console::print_json(&outcome)
    } else if is_agreed || args.dry_run {
        console::show(&render::moves::conclusion(&outcome, &project.undo_command(), &project.formatter()))
    } else {
        Ok(())
    }
}

/// Both a file's name and a heading can have a `#`, so the file is the longest start that exists.
fn file_and_heading(source: &str) -> Result<(Utf8PathBuf, Option<String>)> {
    let mut ends = [source.len()].into_iter().chain(source.rmatch_indices('#').map(|(end, _)| end));
    let end = ends.find(|&end| Path::new(&source[..end]).is_file());
    let end = end.with_context(|| format!("{} is not a file", source.split('#').next().unwrap_or_default()))?;
    let heading = source[end..].strip_prefix('#').map(str::to_owned);
    Ok((launch::real_path(Path::new(&source[..end]))?, heading))
}

fn destination(args: &MoveArgs) -> Result<Destination> {
    if let Some(document) = &args.document {
        return Ok(Destination::Document(launch::real_path(document)?));
    }
    if args.folder.is_empty() {
        return Ok(Destination::Paths { base: launch::real_dir(Path::new("."))?, patterns: args.paths.clone() });
    }
    Ok(Destination::Folders(args.folder.iter().map(|folder| launch::real_dir(folder)).collect::<Result<_>>()?))
}
