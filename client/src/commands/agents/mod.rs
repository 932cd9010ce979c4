//! `ctxc agents`.

mod editor;
mod questions;
mod review;

use anyhow::{Result, ensure};
use camino::Utf8PathBuf;
use ctxc_proto::audit::AgentAudit;
use ctxc_proto::request;

use super::{ProjectLink, has_name, present};
use crate::cli::{AgentsArgs, Format};
use crate::{console, launch, render};

pub fn agents(args: &AgentsArgs) -> Result<()> {
    let options = &args.audit;
    let project = ProjectLink::new(&options.query)?;
    ensure!(!args.review || console::is_interactive(), "--review needs a terminal; nothing was changed");
    let dir = args.dir.as_deref().map(launch::real_dir).transpose()?;
    let selection = AgentSelection { dir, name: options.name.as_deref() };
    let audit = selection.audit(&project)?;
    if let Some(name) = selection.name {
        ensure!(!audit.agents.is_empty(), "there is no agent named {name}");
    }
    if args.review && !audit.agents.is_empty() {
        return review::review(&project, &selection, audit);
    }
    let format = options.output.format(options.query.json);
    let shows_all = options.all || format != Format::Text;
    present(format, audit.language, &audit, || {
        render::agents::agents(&audit, shows_all, &[], &project.formatter_in(audit.language))
    })
}

/// The agents that `--dir` and `--name` select.
struct AgentSelection<'a> {
    dir: Option<Utf8PathBuf>,
    name: Option<&'a str>,
}

impl AgentSelection<'_> {
    fn audit(&self, project: &ProjectLink) -> Result<AgentAudit> {
        let mut audit = project.ask(|query| request::Agents { query, dir: self.dir.clone() })?;
        if let Some(name) = self.name {
            audit.agents.retain(|agent| has_name(&agent.card.name, name));
            audit.conflicts.retain(|conflict| has_name(&conflict.a, name) || has_name(&conflict.b, name));
            audit.conflict_groups.retain(|group| group.iter().any(|member| has_name(member, name)));
        }
        Ok(audit)
    }
}
