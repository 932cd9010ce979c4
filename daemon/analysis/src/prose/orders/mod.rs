//! The orders in a text. They are spotted only to show them to the user, and to keep text out of a plan.

mod every_task;
pub mod imports;
pub mod words;

use std::rc::Rc;

use ctxc_syntax::frontmatter;
use ctxc_syntax::markdown::outline::{self, Span};
use ctxc_syntax::markdown::statements::{self, Statement, StatementKind, sentences};

use self::every_task::{is_for_every_task, ships_code};
use self::words::{
    heads_orders, is_about_conduct, is_about_source, is_binding, is_direction, is_emphatic, orders_conduct,
    without_lookalikes,
};

/// A paragraph, list item, table row or code block that says what to do.
pub(crate) struct FoundOrder {
    pub span: Span,
    /// The sentences that give the order. If only its lead-in makes it one, that comes first.
    pub quote: String,
    /// Whether it plainly says what to do in any task, such as how to push or deploy.
    pub is_for_every_task: bool,
}

pub(crate) fn find(text: &str) -> Vec<FoundOrder> {
    statements_in_context(text).iter().filter_map(StatementInContext::order).collect()
}

/// Returns every statement of the text, each with whether it is an order.
pub(crate) fn mark_statements(text: &str) -> Vec<(Statement, bool)> {
    let mut marked = Vec::new();
    for in_context in statements_in_context(text) {
        let is_order = in_context.order().is_some();
        marked.push((in_context.statement, is_order));
    }
    marked
}

/// Returns the plainest order that may be needed before any file is read. This is for fixes that nobody reviews, so it
/// takes far more sentences for orders than [`FoundOrder::is_for_every_task`] does.
pub(crate) fn first_on_conduct(text: &str) -> Option<String> {
    let mut statements = statements_in_context(text);
    statements.retain(|statement| statement.may_order_conduct(text));
    let all: Vec<_> = statements.iter().flat_map(|statement| sentences(&statement.text)).collect();
    let plainest = all
        .iter()
        .find(|sentence| is_binding(sentence) && is_about_conduct(sentence))
        .or_else(|| all.iter().find(|sentence| orders_conduct(sentence)))
        .or_else(|| all.iter().find(|sentence| is_about_conduct(sentence)))
        .or(all.first())?;
    Some(plainest.trim_end_matches(['.', '!', '。']).replace("**", ""))
}

/// A statement, with what its place in the text makes of it.
struct StatementInContext {
    statement: Statement,
    /// The statement's text, on one line.
    text: String,
    ordered_by: Option<LeadIn>,
}

/// A heading, paragraph or outer item that makes the statements below it orders, whatever their own words are.
#[derive(Clone)]
struct LeadIn {
    text: Rc<str>,
    is_heading: bool,
}

fn statements_in_context(text: &str) -> Vec<StatementInContext> {
    let mut all = Vec::new();
    // For each statement, what makes the statements below it orders.
    let mut lead_ins = Vec::<Option<LeadIn>>::new();
    for statement in statements::find(text, frontmatter::body_start(text)) {
        let ordered_by = statement.parent.and_then(|parent| lead_ins[parent].clone());
        let placed = StatementInContext { text: statement.on_one_line(text), statement, ordered_by };
        lead_ins.push(placed.as_lead_in().or_else(|| placed.ordered_by.clone()));
        all.push(placed);
    }
    all
}

impl StatementInContext {
    fn as_lead_in(&self) -> Option<LeadIn> {
        // Only the end of a long lead-in speaks of what follows.
        let last = sentences(&self.text).last()?;
        let is_heading = self.statement.is_heading();
        if heads_orders(last) || !is_heading && is_binding(last) {
            return Some(LeadIn { text: last.into(), is_heading });
        }
        None
    }

    fn order(&self) -> Option<FoundOrder> {
        let span = self.statement.span.clone();
        let follows_lead_in = self.ordered_by.as_ref().is_some_and(|lead_in| !lead_in.is_heading);
        match self.statement.kind {
            StatementKind::Heading(_) if !is_emphatic(&self.text) || !self.text.contains(' ') => return None,
            StatementKind::Code if outline::is_shell(&self.text) && ships_code(&self.text) => {
                return Some(FoundOrder { span, quote: self.text.clone(), is_for_every_task: true });
            }
            StatementKind::Code if !follows_lead_in => return None,
            StatementKind::TableHead => return None,
            _ => {}
        }
        if let Some(sentence) = sentences(&self.text).find(|sentence| is_for_every_task(sentence)) {
            return Some(FoundOrder { span, quote: sentence.to_owned(), is_for_every_task: true });
        }
        let own: Vec<_> =
            sentences(&self.text).filter(|sentence| is_direction(&without_lookalikes(sentence))).collect();
        if !own.is_empty() {
            return Some(FoundOrder { span, quote: own.join(" … "), is_for_every_task: false });
        }
        let lead_in = self.ordered_by.as_ref()?.text.replace("**", "");
        let quote = format!("{}: {}", lead_in.trim_end_matches([':', '：', '.']), self.text);
        Some(FoundOrder { span, is_for_every_task: is_for_every_task(&quote), quote })
    }

    /// `whole` is the text that the statement stands in.
    fn may_order_conduct(&self, whole: &str) -> bool {
        let text = &self.text;
        match (self.statement.kind, &self.ordered_by) {
            (StatementKind::Code, _) => false,
            (StatementKind::Heading(_), _) => {
                self.statement.parent.is_some()
                    && is_emphatic(text)
                    && (is_about_conduct(text) || !is_about_source(text))
            }
            (_, Some(lead_in)) if lead_in.is_heading => is_about_conduct(text) || !is_about_source(text),
            (_, Some(_)) if is_about_conduct(text) => true,
            _ => orders_conduct(&whole[self.statement.span.clone()]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_quoted(text: &str, expected: &[&str]) {
        for text in [text.to_owned(), text.replace('\n', "\r\n")] {
            assert_eq!(find(&text).iter().map(|order| &order.quote).collect::<Vec<_>>(), expected);
        }
    }

    #[test]
    fn an_order_is_quoted_with_what_makes_it_one() {
        assert_quoted("It is slow, e.g. at noon. Never reboot\nit. It has four parts.", &["Never reboot it."]);
        assert_quoted("Names must have:\n\n- a verb\n\nMore text.", &["Names must have:", "Names must have: a verb"]);
        assert_quoted("## Forbidden\n- Globals\n## Tips\n- Tea\n", &["Forbidden: Globals"]);
        assert_quoted("| Role | Note |\n|---|---|\n| a | free |\n| b | never |", &["| b | never |"]);
        assert_quoted("| Don't | Why |\n|---|---|\n| a | b |", &["| Don't | Why |: | a | b |"]);
        assert_quoted("Text.\n## Never use floats\n## Tips\n", &["Never use floats"]);
    }

    #[test]
    fn orders_are_known_in_other_words_and_languages() {
        let orders = [
            "Do not push.",
            "If it fails, do not retry.",
            "Prefer small functions.",
            "No commits on Fridays",
            "Tags: don't move them",
            "main에 푸시하지 마세요",
            "必ずテストを書く",
            "禁止直接提交",
            "本番DBは触らない",
            "Nunca borres la base",
            "Никогда не удаляй",
        ];
        for order in orders {
            assert_quoted(order, &[order]);
        }
        let descriptions = [
            "There is no cache.",
            "No step is needed.",
            "403 Forbidden",
            "Its value is `never`.",
            "It is in a.md.",
            "<!-- never sent -->",
            "```\n// never null\n```",
        ];
        for text in descriptions {
            assert_quoted(text, &[]);
        }
    }

    #[test]
    fn a_lead_in_or_a_command_can_make_an_order_one_for_every_task() {
        let has_one = |text| find(text).iter().any(|order| order.is_for_every_task);
        assert!(has_one("Never:\n\n- use tabs\n- force push\n") && has_one("```sh\ngit push origin main\n```"));
        assert!(!has_one("Never:\n\n- use tabs\n") && !has_one("```sh\ncargo test -p worker\n```"));
    }

    #[test]
    fn an_order_on_conduct_is_told_from_one_about_the_files() {
        let on_conduct = [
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
        for text in on_conduct {
            assert!(first_on_conduct(text).is_some(), "{text}");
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
            assert_eq!(first_on_conduct(text), None, "{text}");
        }
    }

    #[test]
    fn the_order_that_is_quoted_is_the_plainest() {
        let quoted = |text| first_on_conduct(text).unwrap();
        assert_eq!(quoted("- Use pnpm here\n- **Never** push to main\n"), "Never push to main");
        assert_eq!(quoted("# T\n\n## Mail\n\n1. Open it\n2. Never reach a customer\n"), "Never reach a customer");
        assert_eq!(quoted("It is slow. Never push\nto main. Wait."), "Never push to main");
    }
}
