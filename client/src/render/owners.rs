//! Tables of tokens by whose they are: a scope, a plugin or a package.

use ctxc_common::text::{Text, grouped};
use ctxc_proto::context::{BeyondLaunch, OwnPlugin, Owner};
use ctxc_proto::entry::Kind;

use super::Formatter;
use crate::page::{Page, PageTable, Tone, row};
use crate::words::{self, label};

const ROWS: usize = 10;

/// Adds the table of owners, unless everything belongs to one scope.
pub(super) fn owners(page: &mut Page, owners: &[Owner], formatter: &Formatter) {
    if owners.len() < 2 && owners.iter().all(|owner| owner.plugin.is_none()) {
        return;
    }
    let mut table = titled("lrrl", [blank(), label::always(), label::ondemand(), blank()], formatter);
    for owner in owners {
        let name = match &owner.plugin {
            Some(id) => formatter.say(words::context::plugin(id)),
            None => owner.scope.to_string(),
        };
        let note = match &owner.dropped {
            Some(cause) => Tone::Warn.on(formatter.say(words::context::dropped(cause))),
            None => Tone::Faint.on(owner.version.clone().unwrap_or_default()),
        };
        row!(table, Tone::Accent.on(name), grouped(owner.always_tokens), grouped(owner.ondemand_tokens), note);
    }
    page.heading(2, formatter.say(words::context::by_owner())).table(table);
}

pub(super) fn packages(page: &mut Page, beyond: &BeyondLaunch, all: bool, formatter: &Formatter) {
    use words::context::{first_read, later, package, with_parents};

    if beyond.packages.is_empty() && beyond.packages_complete {
        return;
    }
    let titles = [package(), first_read(), with_parents(), later(), label::files(), label::kind(Kind::Skill)];
    let mut table = titled("lrrrrr", titles, formatter);
    for package in beyond.packages.iter().take(limit(all)) {
        let counts = [
            package.tokens,
            package.tokens_with_parents,
            package.ondemand_tokens,
            package.instruction_files,
            package.skills,
        ];
        table.row(
            [Tone::Accent.on(formatter.path(&package.path))]
                .into_iter()
                .chain(counts.map(|count| grouped(count).into())),
        );
    }
    page.heading(2, formatter.say(words::context::packages())).table(table);
    say_more(page, beyond.packages.len(), all, formatter);
    if !beyond.packages_complete {
        page.text(Tone::Warn.on(formatter.say(words::context::cut_short())));
    }
}

pub(super) fn own_plugins(page: &mut Page, beyond: &BeyondLaunch, all: bool, formatter: &Formatter) {
    use words::context::{does_not_load, listing_characters, plugin_label};

    if beyond.own_plugins.is_empty() {
        return;
    }
    let titles = [
        plugin_label(),
        label::always(),
        label::ondemand(),
        listing_characters(),
        label::kind(Kind::Skill),
        label::kind(Kind::Agent),
        blank(),
    ];
    let mut table = titled("lrrrrrl", titles, formatter);
    let plugins: Vec<_> = beyond.own_plugins.iter().filter(|plugin| is_worth_a_row(plugin)).collect();
    for plugin in plugins.iter().take(limit(all)) {
        let counts =
            [plugin.always_tokens, plugin.ondemand_tokens, plugin.listing_characters, plugin.skills, plugin.agents];
        let note = Tone::Bad.on(if plugin.loads { String::new() } else { formatter.say(does_not_load()) });
        table.row(
            [Tone::Accent.on(&plugin.name)].into_iter().chain(counts.map(|count| grouped(count).into())).chain([note]),
        );
    }
    page.heading(2, formatter.say(words::context::own_plugins())).table(table);
    say_more(page, plugins.len(), all, formatter);
    page.text(Tone::Faint.on(formatter.say(words::context::hooks_not_counted())));
}

fn is_worth_a_row(plugin: &OwnPlugin) -> bool {
    plugin.always_tokens + plugin.ondemand_tokens > 0 || !plugin.loads
}

fn blank() -> Text {
    "".into()
}

fn titled<const N: usize>(alignment: &'static str, titles: [Text; N], formatter: &Formatter) -> PageTable {
    PageTable::new(alignment).header(titles.map(|title| formatter.say(title)))
}

fn limit(all: bool) -> usize {
    if all { usize::MAX } else { ROWS }
}

fn say_more(page: &mut Page, rows: usize, all: bool, formatter: &Formatter) {
    if let Some(more @ 1..) = rows.checked_sub(limit(all)) {
        page.text(Tone::Faint.on(formatter.say(words::report::more(more))));
    }
}
