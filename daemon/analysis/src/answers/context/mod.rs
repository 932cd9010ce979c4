//! The answer of `ctxc context`.

mod totals;
mod window;

use camino::Utf8Path;
use ctxc_project::claude::models::{Model, Preferences};
use ctxc_project::error::Error;
use ctxc_project::fs::{FileSystem, MAX_BYTES};
use ctxc_project::model::place::Place;
use ctxc_project::window::entries::WindowEntry;
use ctxc_project::window::spawn::Spawn;
use ctxc_proto::context::{self, Context, Counting};
use ctxc_proto::language::Language;
use ctxc_proto::usage::BeyondFiles;
use ctxc_syntax::frontmatter;
use ctxc_syntax::text::source::decoded;

pub(crate) use self::window::package_entries;
use self::window::{ShownEntry, ShownWindow};
use crate::assessment::Assessment;
use crate::probes::packages::Packages;
use crate::project::{LoadedProject, Loader};

/// The window that is asked about.
#[derive(Clone, Copy)]
pub enum Focus<'a> {
    /// The session's window at launch. The packages are listed beside it.
    Launch(&'a Packages),
    /// The session's window once Claude has read this file.
    File(&'a Utf8Path),
    Agent(&'a str),
}

/// How an answer is worded.
#[derive(Clone, Copy)]
struct ContextOptions<'a> {
    language: Language,
    /// Where to read the texts, if each entry is to have its text.
    text_from: Option<&'a dyn FileSystem>,
}

impl LoadedProject {
    pub fn context(
        &self,
        loader: Loader,
        preferences: &Preferences,
        focus: Focus,
        language: Language,
        with_text: bool,
    ) -> Result<Context, Error> {
        let assessment = self.assess(preferences);
        let counted = &assessment.counted;
        let text_from = if with_text { Some(loader.fs) } else { None };
        let options = ContextOptions { language, text_from };
        Ok(match focus {
            Focus::Launch(packages) => {
                assessment.describe(ShownWindow::at_launch(counted, packages), packages, options)
            }
            Focus::File(file) => {
                let packages = loader.packages_around(self, file);
                let context =
                    assessment.describe(ShownWindow::after_reading(counted, &packages, file), &packages, options);
                Context { for_file: Some(file.to_owned()), ..context }
            }
            Focus::Agent(name) => {
                let spawn = Spawn::named(counted, name).ok_or_else(|| assessment.no_such_agent(name))?;
                let context =
                    assessment.describe(ShownWindow::for_subagent(counted, &spawn), &Packages::default(), options);
                Context { for_agent: Some(spawn.name.to_owned()), ..context }
            }
        })
    }
}

impl Assessment<'_> {
    fn describe(&self, window: ShownWindow, packages: &Packages, options: ContextOptions) -> Context {
        let entries: Vec<_> =
            window.shown.iter().map(|shown| self.describe_entry(shown, &window.model, options)).collect();
        Context {
            summary: self.summary(),
            sent_tokens: entries.iter().filter(|entry| entry.sent).map(|entry| entry.tokens).sum(),
            entries,
            for_file: None,
            for_agent: None,
            owners: self.owners(options.language),
            beyond_launch: self.beyond_launch(packages),
            beyond_files: BeyondFiles { launch: None, wiring: self.counted.loaded.wiring.counts() },
        }
    }

    fn describe_entry(
        &self,
        ShownEntry { entry, is_sent, package }: &ShownEntry,
        model: &Model,
        options: ContextOptions,
    ) -> context::Entry {
        let name = match (entry.name, entry.file) {
            (Some(name), _) => name.to_owned(),
            (None, Some(file)) => self.counted.loaded.site.show(&file.path),
            (None, None) => String::new(),
        };
        context::Entry {
            kind: entry.kind,
            name,
            path: entry.file.map(|file| file.path.clone()),
            scope: entry.scope,
            plugin: entry.plugin.map(|plugin| plugin.id.clone()),
            package: package.map(Utf8Path::to_owned),
            load: entry.load,
            sent: *is_sent,
            tokens: entry.tokens.for_family(model.family),
            counting: if model.is_estimated() { Counting::Estimated } else { Counting::Counted },
            reason: entry.reason.in_language(options.language),
            setting: entry.setting.map(Place::location),
            imported_by: entry.imported_by.to_vec(),
            text: options.text_from.map(|fs| entry_text(entry, fs)),
        }
    }

    fn no_such_agent(&self, name: &str) -> Error {
        let loaded = self.counted.loaded;
        if let Some(agent) = loaded.agents.iter().find(|agent| agent.name == name) {
            return Error(format!("the agent {name} never loads: {}", loaded.agent_body(agent).reason.in_english()));
        }
        let mut published = loaded.published.plugins.iter().flat_map(|own| &own.agents);
        if let Some(agent) = published.find(|agent| agent.name == name || agent.own_name() == name) {
            return Error(format!(
                "the agent {} is in this project's own plugin, and loads only once that is installed",
                agent.name
            ));
        }
        let own = loaded.agents.iter().filter(|agent| agent.is_loaded()).map(|agent| &*agent.name);
        let names = own.chain(loaded.claude.builtin_agents.iter().map(|agent| agent.name));
        let nearest = names.min_by_key(|known| strsim::levenshtein(known, name)).unwrap_or_default();
        Error(format!("no agent named {name} loads at launch; the nearest is {nearest}"))
    }
}

fn entry_text(entry: &WindowEntry, fs: &dyn FileSystem) -> String {
    match (entry.text, entry.file) {
        (None, Some(file)) => {
            let text = decoded(&fs.read(&file.real, MAX_BYTES).unwrap_or_default());
            text[frontmatter::body_start(&text)..].trim().to_owned()
        }
        (text, _) => text.unwrap_or_default().to_owned(),
    }
}
