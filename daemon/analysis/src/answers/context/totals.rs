//! Tokens by whose they are: a scope, a plugin or a package.

use std::cmp::Reverse;

use ctxc_project::load::packages::LoadedPackage;
use ctxc_project::window::entries::WindowEntry;
use ctxc_proto::context::{self, BeyondLaunch, Load, Owner};
use ctxc_proto::entry::{Kind, Scope};
use ctxc_proto::language::Language;
use rustc_hash::FxHashMap;

use super::window::package_entries;
use crate::assessment::Assessment;
use crate::probes::packages::Packages;

impl Assessment<'_> {
    pub(super) fn owners(&self, language: Language) -> Vec<Owner> {
        let mut owners = Vec::new();
        for plugin in &self.counted.loaded.plugins.enabled {
            owners.push(Owner {
                plugin: Some(plugin.name.id.clone()),
                version: plugin.version.clone(),
                dropped: plugin.dropped.as_ref().map(|dropped| dropped.describe().in_language(language)),
                ..empty_owner(Scope::Plugin)
            });
        }
        for entry in self.counted.entries.iter().filter(|entry| entry.load != Load::Never) {
            let owner = match owners.iter().position(|owner| owns(owner, entry)) {
                Some(position) => &mut owners[position],
                None => owners.push_mut(empty_owner(entry.scope)),
            };
            let total = if entry.load == Load::Always { &mut owner.always_tokens } else { &mut owner.ondemand_tokens };
            *total += self.counted.count(entry.tokens);
        }
        owners.sort_by_key(|owner| Reverse((owner.always_tokens, owner.ondemand_tokens)));
        owners
    }

    pub(crate) fn beyond_launch(&self, packages: &Packages) -> BeyondLaunch {
        let mut rows: Vec<_> = packages.loaded.all.iter().map(|package| self.package_row(package)).collect();
        let tokens: FxHashMap<_, _> = packages
            .loaded
            .all
            .iter()
            .zip(&rows)
            .map(|(package, row)| (package.dir.path.as_str(), row.tokens))
            .collect();
        for row in &mut rows {
            row.tokens_with_parents = row.path.ancestors().filter_map(|dir| tokens.get(dir.as_str())).sum();
        }
        rows.retain(|row| row.tokens + row.ondemand_tokens > 0);
        rows.sort_by_key(|row| Reverse((row.tokens, row.ondemand_tokens)));
        let mut own_plugins: Vec<_> = self.counted.own_plugins().collect();
        own_plugins.sort_by_key(|plugin| Reverse(plugin.always_tokens));
        BeyondLaunch { packages: rows, packages_complete: !packages.loaded.is_cut_short, own_plugins }
    }

    fn package_row(&self, package: &LoadedPackage) -> context::Package {
        let mut row = context::Package {
            path: package.dir.path.clone(),
            tokens: 0,
            tokens_with_parents: 0,
            ondemand_tokens: 0,
            instruction_files: 0,
            skills: package.skills.all.iter().filter(|skill| skill.is_callable()).count(),
        };
        for entry in package_entries(self.counted.loaded, package) {
            match entry.load {
                Load::Always => row.tokens += self.counted.count(entry.tokens),
                Load::OnDemand => row.ondemand_tokens += self.counted.count(entry.tokens),
                Load::Never => continue,
            }
            row.instruction_files += usize::from(entry.kind != Kind::Skill);
        }
        row
    }
}

fn empty_owner(scope: Scope) -> Owner {
    Owner { scope, plugin: None, version: None, always_tokens: 0, ondemand_tokens: 0, dropped: None }
}

fn owns(owner: &Owner, entry: &WindowEntry) -> bool {
    match entry.plugin {
        Some(plugin) => owner.plugin.as_ref() == Some(&plugin.id),
        None => owner.scope == entry.scope && owner.plugin.is_none(),
    }
}
