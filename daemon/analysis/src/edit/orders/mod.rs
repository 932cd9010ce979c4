//! The orders in a text, word for word, with the headings and lead-ins that they need to mean the same.
//!
//! They stay always on when the rest of the text moves.

pub mod words;

use pulldown_cmark::{Event, Tag};

use self::words::{
    heads_orders, is_a_condition, is_about_conduct, is_about_source, is_binding, is_direction, is_emphatic,
    orders_conduct, points_ahead, points_back, without_lookalikes,
};
use crate::parse::frontmatter;
use crate::parse::outline::{self, Span};

/// A few rows of such a table would read as all of it.
const SMALL_TABLE_ROWS: usize = 10;

/// Which orders stay, from fewest to most.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Keep {
    /// Sentences that may order something which Claude can do in any task.
    EveryTask,
    /// Directions that can matter before any file is read. For text that Claude Code brings back by itself.
    Conduct,
    Binding,
    /// Both, with commands and any code that has an order. For a section, where a fence may hold anything.
    Section,
    /// Also whatever says what to do.
    Directions,
}

#[derive(Default)]
pub(crate) struct Orders {
    /// With line feeds. Headings have become bold lines, so it can stand in any section.
    pub text: String,
    pub count: usize,
}

impl Orders {
    /// A heading at the very start is the text's title, and is left out.
    pub fn of(text: &str, keep: Keep) -> Self {
        let blocks = Block::all_in(text);
        let mut picker =
            Picker { text, keep, headings: Vec::new(), is_headed: false, written: 0, seen: 0, orders: Self::default() };
        for (position, block) in blocks.iter().enumerate() {
            if let Shape::Heading(level) = block.shape {
                picker.enter(level, &block.span, position == 0);
            } else {
                picker.pick(block, position.checked_sub(1).map(|previous| &blocks[previous]));
            }
        }
        picker.orders
    }

    /// Below the line that says where the rest went.
    pub fn after(&self, pointer: &str) -> String {
        if self.text.is_empty() { pointer.to_owned() } else { format!("{pointer}\n\n{}", self.text) }
    }
}

/// The plainest of the orders that may be for every task, as "Never push to main" is. It is on one line.
pub(crate) fn first_for_every_task(text: &str) -> Option<String> {
    let orders = Orders::of(text, Keep::EveryTask).text;
    if orders.is_empty() {
        return None;
    }
    let sentence_end = ctxc_common::pattern!(r"[.!?]\s|。|\n *(?:\n|[-*+] |[0-9]+[.)] )");
    let first = |is_wanted: fn(&str) -> bool| sentence_end.split(&orders).find(|sentence| is_wanted(sentence));
    let plainest = first(|sentence| is_binding(sentence) && is_about_conduct(sentence))
        .or_else(|| first(orders_conduct))
        .or_else(|| first(is_about_conduct));
    let words: Vec<_> = plainest.unwrap_or(&orders).split_whitespace().collect();
    Some(words.join(" ").trim_start_matches("- ").replace("**", ""))
}

struct Block {
    shape: Shape,
    span: Span,
    /// The items of a list, the lists in an item, or the head and rows of a table.
    parts: Vec<Block>,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Heading(u8),
    List { is_numbered: bool },
    Table,
    Code,
    Text,
}

impl Block {
    fn all_in(text: &str) -> Vec<Self> {
        // Deeper lists count as the text of their item.
        const MAX_DEPTH: usize = 12;
        let (mut top, mut open) = (Vec::new(), Vec::<Option<Self>>::new());
        for (event, span) in outline::events(text, frontmatter::body_start(text)) {
            match event {
                Event::Start(tag) => {
                    let is_part = matches!(tag, Tag::List(_) | Tag::Item | Tag::TableHead | Tag::TableRow);
                    let counts = open.last().is_none_or(|outer| outer.is_some() && is_part && open.len() < MAX_DEPTH);
                    open.push(counts.then(|| Self { shape: Shape::of(&tag), span, parts: Vec::new() }));
                }
                Event::End(_) => match (open.pop().flatten(), open.last_mut()) {
                    (Some(block), Some(Some(outer))) => outer.parts.push(block),
                    (Some(block), _) if !is_comment(&text[block.span.clone()]) => top.push(block),
                    _ => {}
                },
                _ => {}
            }
        }
        top
    }
}

fn is_comment(block: &str) -> bool {
    block.trim_start().starts_with("<!--") && block.trim_end().ends_with("-->")
}

impl Shape {
    fn of(tag: &Tag) -> Self {
        match tag {
            Tag::Heading { level, .. } => Self::Heading(*level as u8),
            Tag::List(first) => Self::List { is_numbered: first.is_some() },
            Tag::Table(_) => Self::Table,
            Tag::CodeBlock(_) => Self::Code,
            _ => Self::Text,
        }
    }
}

struct Heading<'t> {
    level: u8,
    title: &'t str,
    is_title: bool,
}

struct Picker<'t> {
    text: &'t str,
    keep: Keep,
    /// Outermost first.
    headings: Vec<Heading<'t>>,
    /// Whether they have been written out.
    is_headed: bool,
    /// Where the last block ends that has been written out, and that has been looked at.
    written: usize,
    seen: usize,
    orders: Orders,
}

impl<'t> Picker<'t> {
    fn enter(&mut self, level: u8, span: &Span, is_first: bool) {
        let title = self.text[span.clone()].lines().next().unwrap_or_default().trim_matches(['#', '*', ' ', '\t']);
        self.headings.retain(|outer| outer.level < level);
        self.headings.push(Heading { level, title, is_title: is_first && !is_a_condition(title) });
        self.is_headed = false;
        if !is_first && is_emphatic(title) && self.is_kept(title, true) {
            self.write_headings();
        }
    }

    fn pick(&mut self, block: &Block, previous: Option<&Block>) {
        let previous = previous.filter(|previous| !matches!(previous.shape, Shape::Heading(_)));
        let lead_in = previous.filter(|previous| self.leads_in(previous)).map(|previous| self.lines(&previous.span));
        let is_ordered = self.is_under_orders()
            || lead_in
                .is_some_and(|lead_in| is_binding(lead_in) || heads_orders(lead_in) || self.is_kept(lead_in, false));
        let mut kept = Vec::new();
        self.collect(block, is_ordered, lead_in.unwrap_or_default(), &mut kept);
        // What stays must not break off at a colon, whatever it was kept for.
        if kept.is_empty() && self.written == self.seen && ends_in_colon(&self.orders.text) {
            kept.push(self.lines(&block.span));
        }
        self.seen = block.span.end;
        if kept.is_empty() {
            return;
        }
        self.write_headings();
        let needs_previous = lead_in.is_some() || block.shape == Shape::Text && points_back(kept[0]);
        if let Some(previous) = previous.filter(|previous| needs_previous && self.written < previous.span.end) {
            self.write(self.lines(&previous.span));
        }
        self.write(&kept.join("\n"));
        self.written = block.span.end;
    }

    /// `is_ordered` says that a heading or a lead-in has made all of it an order.
    fn collect(&mut self, block: &Block, is_ordered: bool, lead_in: &str, kept: &mut Vec<&'t str>) {
        let whole = self.lines(&block.span);
        let is_all_kept = is_ordered
            && match self.keep {
                Keep::EveryTask => is_about_conduct(lead_in),
                Keep::Conduct => is_about_conduct(lead_in) || self.is_under_orders(),
                Keep::Binding | Keep::Section | Keep::Directions => true,
            };
        match (block.shape, &block.parts[..]) {
            (Shape::Code, _) => {
                let is_command = outline::is_shell(whole.trim_start());
                let is_in_section = matches!(self.keep, Keep::Section | Keep::Directions);
                if is_all_kept || is_in_section && (is_command || is_binding(whole)) {
                    kept.push(whole);
                }
            }
            (Shape::List { is_numbered }, items) => {
                let mut inner = Vec::new();
                items.iter().for_each(|item| self.collect(item, is_ordered, lead_in, &mut inner));
                // Some of the steps, or of the directions, would read as all of them.
                let goes_whole = !inner.is_empty() && (is_numbered || self.keep == Keep::Directions);
                kept.extend(if goes_whole { vec![whole] } else { inner });
            }
            (Shape::Table, [head, rows @ ..]) => {
                let head = self.lines(&(head.span.start..rows.first().map_or(block.span.end, |row| row.span.start)));
                let mut inner = Vec::new();
                self.collect_under(head, rows, is_ordered || heads_orders(head), &mut inner);
                let goes_whole = !inner.is_empty() && (rows.len() <= SMALL_TABLE_ROWS || self.keep == Keep::Directions);
                kept.extend(if goes_whole { vec![whole] } else { inner });
            }
            (_, parts) => {
                let own = parts.first().map_or(whole, |first| self.lines(&(block.span.start..first.span.start)));
                let rest =
                    parts.last().map_or("", |last| &self.text[last.span.end.min(block.span.end)..block.span.end]);
                if is_all_kept || self.is_kept(own, is_ordered) || self.is_kept(rest, false) {
                    self.orders.count += 1;
                    kept.push(whole);
                } else {
                    self.collect_under(own, parts, is_ordered || is_binding(own) || heads_orders(own), kept);
                }
            }
        }
    }

    /// `opening` stays if any of the parts does.
    fn collect_under(&mut self, opening: &'t str, parts: &[Block], is_ordered: bool, kept: &mut Vec<&'t str>) {
        let mut inner = Vec::new();
        parts.iter().for_each(|part| self.collect(part, is_ordered, "", &mut inner));
        if !inner.is_empty() {
            kept.push(opening);
            kept.append(&mut inner);
        }
    }

    fn is_under_orders(&self) -> bool {
        self.headings.iter().any(|heading| heads_orders(heading.title))
    }

    fn is_kept(&self, text: &str, is_ordered: bool) -> bool {
        match self.keep {
            Keep::Conduct => (is_ordered || is_direction(&without_lookalikes(text))) && is_about_conduct(text),
            Keep::EveryTask if self.is_under_orders() => is_about_conduct(text) || !is_about_source(text),
            Keep::EveryTask => is_ordered && is_about_conduct(text) || orders_conduct(text),
            Keep::Binding => is_binding(&without_lookalikes(text)),
            Keep::Section => is_binding(text) || is_direction(text) && is_about_conduct(text),
            Keep::Directions => is_direction(text),
        }
    }

    /// It ends in a colon, is only a bold label, or is an order about what follows.
    fn leads_in(&self, block: &Block) -> bool {
        let last_line = self.lines(&block.span).lines().last().unwrap_or_default().trim();
        let is_label = last_line.len() > 4 && last_line.starts_with("**") && last_line.ends_with("**");
        let has_colon = ends_in_colon(last_line);
        match block.shape {
            Shape::Text => is_label || has_colon || is_binding(last_line) && points_ahead(last_line),
            Shape::List { .. } => has_colon && is_binding(last_line),
            _ => false,
        }
    }

    /// From the start of its first line, so that it keeps its indent.
    fn lines(&self, span: &Span) -> &'t str {
        let indented = self.text[..span.start].trim_end_matches([' ', '\t', '>']).len();
        self.text[indented..span.end].trim_end()
    }

    fn write_headings(&mut self) {
        let titles: Vec<_> = self.headings.iter().filter(|heading| !heading.is_title).map(|it| it.title).collect();
        if !std::mem::replace(&mut self.is_headed, true) && !titles.is_empty() {
            self.write(&format!("**{}**", titles.join(" / ").replace("**", "")));
        }
    }

    fn write(&mut self, block: &str) {
        let gap = if self.orders.text.is_empty() { "" } else { "\n\n" };
        self.orders.text.extend([gap, &unix_lines(block)]);
    }
}

fn ends_in_colon(text: &str) -> bool {
    text.trim_end_matches(['*', '_']).ends_with([':', '：'])
}

fn unix_lines(text: &str) -> String {
    text.replace("\r\n", "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_kept(keep: Keep, text: &str, expected: &str) {
        assert_eq!(Orders::of(text, keep).text, expected);
        assert_eq!(Orders::of(&text.replace('\n', "\r\n"), keep).text, expected, "on Windows");
    }

    #[test]
    fn an_order_keeps_its_headings_and_what_leads_to_it() {
        assert_kept(
            Keep::Binding,
            "# Title\nIntro.\n## Deploy\n### Staging\nOn Fridays:\n\n- Tea\n- Hosts\n  - One\n  - Never reboot\n    them\n## Other\nText.\n",
            "**Deploy / Staging**\n\nOn Fridays:\n\n- Hosts\n  - Never reboot\n    them",
        );
        assert_kept(
            Keep::Binding,
            &format!("| Field | Note |\n|---|---|\n{}| b | must be set |\n", "| a | free |\n".repeat(SMALL_TABLE_ROWS)),
            "| Field | Note |\n|---|---|\n| b | must be set |",
        );
    }

    #[test]
    fn an_order_keeps_what_completes_it() {
        let texts = [
            "Always run:\n\n```sh\nmake check\n```",
            "- Names must have:\n  - a verb\n  - a noun",
            "- Always log like so:\n\n```js\nlog(1)\n```",
            "Always use one of these clients.\n\n- Redis\n- Valkey",
            "The replicas are in Oslo.\n\nNever write to them.",
            "**Absolute rules:**\n\n- Tabs\n- Short names",
            "| Role | Note |\n|---|---|\n| a | free |\n| b | never |",
            "Always:\n\n1. **By stakes:**\n\n- low: save\n- high: confirm",
            "1. Stop it\n2. Never skip the backup\n3. Start it",
        ];
        for text in texts {
            assert_kept(Keep::Binding, &format!("{text}\n\nMore text.\n"), text);
        }
        assert_kept(Keep::Binding, "Text.\n## Forbidden\n- Globals\n## Tips\n- Tea\n", "**Forbidden**\n\n- Globals");
        assert_kept(Keep::Binding, "Always log so:\n## Format\nA B\n\nMore.", "Always log so:\n\n**Format**\n\nA B");
        assert_kept(Keep::Binding, "# Windows only\nAlways use `\\`.", "**Windows only**\n\nAlways use `\\`.");
        assert_kept(Keep::Binding, "Text.\n## Never use floats\n## Tips\n", "**Never use floats**");
    }

    #[test]
    fn orders_are_known_in_other_words_and_languages() {
        let orders = [
            "Do not push.",
            "If it fails, do not retry.",
            "Please don't push.",
            "- No commits on Fridays",
            "Tags: don't move them",
            "main에 푸시하지 마세요",
            "必ずテストを書く",
            "禁止直接提交",
            "不能直接修改数据库",
            "本番DBは触らない",
            "DB를 건드리면 안 됩니다",
            "Nunca borres la base",
            "Никогда не удаляй",
        ];
        orders.iter().for_each(|order| assert_kept(Keep::Binding, order, order));
        for text in [
            "There is no cache.",
            "No step is needed.",
            "403 Forbidden",
            "No longer read.",
            "Set it to `never`.",
            "Mustard",
            "<!-- never sent -->",
            "```\n// never null\n```",
        ] {
            assert_kept(Keep::Binding, text, "");
        }
    }

    #[test]
    fn an_order_for_every_task_is_told_from_one_about_the_files() {
        let for_every_task = [
            "Never push to main.",
            "Use tabs. Do not run `terraform apply`.",
            "Ask before you delete a table.",
            "Run the tests before each commit.",
            "Use pnpm, not npm.",
            "Always answer in French.",
            "main에 푸시하지 마세요",
            "Never:\n\n- use tabs\n- force push\n",
            "## Forbidden\n\n- Deploying on Fridays\n",
            "1. Run it before you push",
            "Push only to your own branch.",
            "Changes to main go through a PR, never directly.",
            "Never rewrite history (rebase, force push).",
            "Never execute terraform destroy.",
            "No force pushes.",
            "Sign all commits.",
            "Always speak Japanese to the user.",
            "You must tell me of each outage.",
            "Emails must not go to customers.",
            "Niemals auf main pushen.",
            "Work on a feature branch.",
            "Leave the staging cluster alone.",
            "Refrain from restarting the server.",
            "Please keep the user informed.",
            "Never:\n\n- kill the dev server\n",
            "Text.\n## Don'ts\n\n- Mailing customers\n",
        ];
        for text in for_every_task {
            assert!(first_for_every_task(text).is_some(), "{text}");
        }
        let about_the_files = [
            "Always use tabs.",
            "Never use `any`. Do not add default exports.",
            "Each page must have a title.",
            "Wrap the function in a guard. Extend the `Base` record.",
            "Renders the page. Based on the old one. In the header it is bold.",
            "Use SVG.\n\n- No scaling problems with it\n",
            "Only draw a diagram where words fall short.",
            "Actions must be pinned to a commit SHA.",
            "Add a fallback to the action (Windows branch).",
            "Nix does not run here. Use the fallback.",
            "To add one:\n\n1. Name it\n2. Run `make list`\n",
            "```sh\ngit push\n```",
        ];
        for text in about_the_files {
            assert_eq!(first_for_every_task(text), None, "{text}");
        }
    }

    #[test]
    fn the_order_that_is_quoted_is_the_plainest() {
        let quoted = |text| first_for_every_task(text).unwrap();
        assert_eq!(quoted("- Use pnpm here\n- **Never** push to main\n"), "Never push to main");
        assert_eq!(quoted("# T\n\n## Mail\n\n1. Open it\n2. Never reach a customer\n"), "Never reach a customer");
        assert_eq!(quoted("It is slow. Never push\nto main. Wait."), "Never push to main");
    }

    #[test]
    fn each_level_keeps_more() {
        let text =
            "- Never push to main\n- Types must be exact\n- Prefer maps\n- It has four parts\n\n```\n# always\n```\n";
        let lines = |keep| Orders::of(text, keep).text.lines().count();
        assert_eq!([Keep::Conduct, Keep::Binding, Keep::Section, Keep::Directions].map(lines), [1, 2, 6, 8]);
        for conduct in ["Never use pip.", "Ask me before you reset it.", "Always answer in French."] {
            assert_kept(Keep::Conduct, conduct, conduct);
        }
        assert_kept(Keep::Conduct, "Never:\n\n- use tabs\n- force push\n", "Never:\n\n- force push");
    }
}
