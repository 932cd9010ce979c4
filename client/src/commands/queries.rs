//! The commands that show a project: `status`, `context`, `report`, `history` and `watch`.

use anyhow::{Result, ensure};
use ctxc_proto::context::Section;
use ctxc_proto::history::Event;
use ctxc_proto::request::{self, Launch, View};
use ctxc_proto::summary::Summary;
use ctxc_proto::wire::Reply;
use serde::Serialize;

use super::save::save;
use super::{ProjectLink, present, text_or_json};
use crate::cli::{ContextArgs, Format, QueryArgs, ReportArgs};
use crate::console::{self, VersionedAnswer};
use crate::link::{DaemonLink, Patience, unwrap_reply};
use crate::page::{Page, Tone, terminal};
use crate::render::report::Pictures;
use crate::render::{self, Formatter};
use crate::{launch, words};

pub fn status(args: &QueryArgs) -> Result<()> {
    let project = ProjectLink::new(args)?;
    let summary = project.ask(|query| request::Status { query })?;
    if summary.configured || args.json {
        return text_or_json(args.json, &summary, || {
            let below = args.started_below(&project.query.launch);
            render::status::status(&summary, below.as_deref(), &project.formatter())
        });
    }
    own_files(&project)
}

/// Shows what loads in a folder with no configuration, which is only the user's own files.
pub fn own_files(project: &ProjectLink) -> Result<()> {
    let context = project.ask(|query| request::Context { query, text: false, view: View::Launch })?;
    console::show(&render::context::own_files(&context, &project.formatter()))
}

pub fn status_all(args: &QueryArgs) -> Result<()> {
    let overview = DaemonLink::new(args.answer.no_daemon)?.ask(&request::StatusAll { choices: args.choices() })?;
    text_or_json(args.json, &overview, || {
        render::status::overview(&overview, &Formatter::new(args.answer.lang.unwrap_or_default(), "".into()))
    })
}

pub fn context(args: &ContextArgs) -> Result<()> {
    let (launch, view) = launch_and_view(args)?;
    let project =
        ProjectLink { query: args.query.query_about(launch), link: DaemonLink::new(args.query.answer.no_daemon)? };
    let context = project.ask(|query| request::Context { query, text: args.text, view })?;
    let is_empty =
        context.entries.is_empty() && context.owners.is_empty() && context.beyond_launch.own_plugins.is_empty();
    if args.query.json {
        return console::print_json_sparing(&context, "text");
    }
    if is_empty && !context.summary.configured {
        return console::show(&render::context::unconfigured(&context, args.all, &project.formatter()));
    }
    console::show(&render::context::context(&context, args.all, &project.formatter()))
}

pub fn sections(args: &ContextArgs) -> Result<()> {
    #[derive(Serialize)]
    struct SectionsAnswer {
        #[serde(flatten)]
        summary: Summary,
        sections: Vec<Section>,
    }
    let project = ProjectLink::new(&args.query)?;
    let summary = project.ask(|query| request::Status { query })?;
    let answer = SectionsAnswer { summary, sections: project.ask(|query| request::Sections { query })? };
    text_or_json(args.query.json, &answer, || {
        render::sections::page(&answer.summary, &answer.sections, args.all, &project.formatter())
    })
}

/// A file in the place of the launch directory stands for `--for`.
fn launch_and_view(ContextArgs { query, file, agent, .. }: &ContextArgs) -> Result<(Launch, View)> {
    let (dir, file) = match (query.path.as_deref(), file.as_deref()) {
        (Some(path), None) if agent.is_none() && path.is_file() => (None, Some(path)),
        both => both,
    };
    let Some(file) = file else {
        return Ok((launch::locate(dir)?.launch, agent.clone().map_or(View::Project, View::Agent)));
    };
    let (launch, file) = launch::locate_for_file(dir, file)?;
    Ok((launch, View::File(file)))
}

pub fn report(args: &ReportArgs) -> Result<()> {
    let project = ProjectLink::new(&args.query)?;
    let report = project.ask(|query| request::Report { query })?;
    let format = args.output.format(args.query.json);
    let formatter = project.formatter_in(report.language);
    let pictures = if format == Format::Html { Some(pictures(&project)?) } else { None };

    let saves = args.save && report.summary.configured;
    let saved = if saves { Some(save(&project, &report, &formatter)?) } else { None };
    present(format, report.language, &report, || {
        let mut page = if report.summary.configured {
            render::report::report(&report, args.all, pictures.as_ref(), &formatter)
        } else {
            render::report::unconfigured(&report, args.all, &formatter)
        };
        if let (Some(saved), Format::Text) = (saved, format) {
            page.text(Tone::Faint.on(formatter.say(words::report::saved(formatter.path(&saved)))));
        }
        page
    })
}

fn pictures(project: &ProjectLink) -> Result<Pictures> {
    let history = project.ask(|query| request::History { launch: query.launch })?;
    let context = project.ask(|query| request::Context { query, text: false, view: View::Launch })?;
    Ok(Pictures { context, history })
}

pub fn history(args: &QueryArgs, all: bool) -> Result<()> {
    let project = ProjectLink::new(args)?;
    let history = project.ask(|query| request::History { launch: query.launch })?;
    text_or_json(args.json, &history, || render::history::history(&history, all, &project.formatter()))
}

/// Runs until the daemon is stopped or nobody reads any more.
pub fn watch(args: &QueryArgs) -> Result<()> {
    ensure!(!args.answer.no_daemon, "`watch` needs the daemon");
    let project = ProjectLink::new(args)?;
    let formatter = project.formatter();
    let (first, mut changes) = project.link.open(&request::Watch { launch: project.query.launch.clone() })?;
    let summary = unwrap_reply(first)?;
    let watching = words::history::watching(
        formatter.full_path(&summary.project),
        summary.totals.always_tokens,
        summary.totals.score,
    );
    // Standard output holds nothing but changes.
    console::remark(&formatter.say(watching));
    changes.set_patience(Patience::Endless);
    while let Ok(Reply::Ok(event)) = changes.next::<Event>() {
        let is_read = if args.json {
            console::print_json_line(&VersionedAnswer::new(&event))
        } else {
            let line = render::history::event(&event, &formatter);
            console::print(&terminal::render(Page::default().text(line), usize::MAX))
        };
        if !is_read? {
            return Ok(());
        }
    }
    anyhow::bail!("the daemon has stopped")
}
