//! The text that a change has taken out of the launch.

use ctxc_proto::report::{Fate, LeftLaunch};

use super::{Formatter, elided, first_and_rest};
use crate::page::{Page, Span, StyledLine, Tone};
use crate::words;

const ROWS: usize = 20;
const QUOTED_CHARACTERS: usize = 200;

pub(super) fn list(page: &mut Page, left: &[LeftLaunch], all: bool, formatter: &Formatter) {
    if left.is_empty() {
        return;
    }
    let orders = left.iter().filter(|text| text.is_order).count();
    let reworded = left.iter().filter(|text| text.now == Fate::Reworded).count();
    let gone = left.iter().filter(|text| text.now == Fate::Gone).count();
    let summary = words::gate::left_launch(left.len(), orders, reworded, gone);
    page.heading(3, formatter.say(summary));
    let (shown, rest) = first_and_rest(left, if all { usize::MAX } else { ROWS });
    for text in shown {
        let mark = if text.is_order { format!("[{}]", formatter.say(words::gate::order())) } else { String::new() };
        let place = Tone::Accent.on(format!("{}:{}", formatter.path(&text.path), text.line));
        let mut details = vec![StyledLine::from(quoted(&text.text, all))];
        details.extend(text.new_text.iter().map(|new| StyledLine::from(format!("→ {}", quoted(new, all)))));
        page.item(place.and(Tone::Strong.on(mark)).and(fate(text, formatter)), details);
    }
    if !rest.is_empty() {
        page.text(Tone::Faint.on(formatter.say(words::report::more(rest.len()))));
    }
}

fn quoted(text: &str, in_full: bool) -> String {
    if in_full { text.to_owned() } else { elided(text, QUOTED_CHARACTERS, 0) }
}

fn fate(text: &LeftLaunch, formatter: &Formatter) -> Span {
    let (tone, words) = match (text.now, text.place.as_ref().map(|path| formatter.path(path))) {
        (Fate::OnDemand, Some(file)) => (Tone::Faint, words::gate::on_demand(file)),
        (Fate::Reworded, Some(file)) => (Tone::Warn, words::gate::reworded(file)),
        (Fate::Gone, Some(file)) => (Tone::Bad, words::gate::out_of_reach(file)),
        (_, None) => (Tone::Bad, words::gate::gone()),
    };
    tone.on(formatter.say(words))
}
