//! The picture of cost against use. Both axes go by powers of ten.

use ctxc_common::text::grouped;
use ctxc_proto::usage::{Item, Verdict};

use super::{Formatter, compact, elided};
use crate::page::html::escaped;
use crate::words::{label, usage as words};

const LEFT: f64 = 60.0;
/// Where one use stands. What has none stands apart, at [`NEVER`].
const ONCE: f64 = 290.0;
const NEVER: f64 = 85.0;
const RIGHT: f64 = 860.0;
const TOP: f64 = 34.0;
const BOTTOM: f64 = 380.0;
/// In characters. The end is what tells paths and commands apart.
const LABEL_END: usize = 25;
/// A label's room.
const CHARACTER_WIDTH: f64 = 7.0;
const LINE_HEIGHT: f64 = 13.0;

/// From one power of ten to another.
struct Axis {
    lowest: u32,
    highest: u32,
    from: f64,
    to: f64,
}

impl Axis {
    fn new(smallest: usize, largest: usize, from: f64, to: f64) -> Self {
        Self { lowest: smallest.max(1).ilog10(), highest: largest.max(1).ilog10() + 1, from, to }
    }

    fn place(&self, value: usize) -> f64 {
        // `f64::log10` would make every prompt load the system's libm.
        let along = (libm::log10(value as f64) - f64::from(self.lowest)) / f64::from(self.highest - self.lowest);
        self.from + (self.to - self.from) * along
    }

    fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let values = (self.lowest..=self.highest).map(|power| 10_usize.saturating_pow(power));
        values.map(|value| (self.place(value), compact(value)))
    }
}

/// `dots` are dearest first, each with its name and some cost.
pub(super) fn cost_against_use(dots: &[(String, &Item)], formatter: &Formatter) -> String {
    let costs = || dots.iter().map(|(_, item)| item.total_tokens);
    let cost = Axis::new(costs().min().unwrap_or(1), costs().max().unwrap_or(1), BOTTOM, TOP);
    let uses = Axis::new(1, dots.iter().map(|(_, item)| item.uses).max().unwrap_or(1), ONCE, RIGHT);
    let say = |text| escaped(&formatter.say(text));

    let mut svg = format!("<text x=\"0\" y=\"14\">{}</text>", say(label::tokens()));
    svg += &format!("<text x=\"{}\" y=\"{}\">{}</text>\n", RIGHT + 30.0, BOTTOM + 22.0, say(label::uses()));
    for (y, value) in cost.ticks() {
        svg += &format!("<path d=\"M{LEFT} {y:.1}H1000\"/><text x=\"0\" y=\"{:.1}\">{value}</text>\n", y + 4.0);
    }
    for (x, value) in uses.ticks().chain([(NEVER, "0".to_owned())]) {
        svg += &format!("<text x=\"{x:.1}\" y=\"{}\" text-anchor=\"middle\">{value}</text>\n", BOTTOM + 22.0);
    }
    let place =
        |item: &Item| (if item.uses == 0 { NEVER } else { uses.place(item.uses) }, cost.place(item.total_tokens));
    let mut labelled = Vec::<(f64, f64, f64)>::new();
    for (name, item) in dots {
        let (x, y) = place(item);
        let class = match item.verdict {
            Verdict::Used => "used",
            Verdict::Unused => "unused",
            _ => "undecided",
        };
        let figures = format!(
            "{} {}, {} {}",
            say(label::tokens()),
            grouped(item.total_tokens),
            say(label::uses()),
            grouped(item.uses)
        );
        svg += &format!(
            "<circle class=\"{class}\" cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"5\"><title>{}: {figures}</title></circle>\n",
            escaped(name)
        );

        // The dearest get the room.
        let label = elided(name, 0, LABEL_END);
        let end = x + CHARACTER_WIDTH * (textwrap::core::display_width(&label) + 2) as f64;
        let is_in_line = |other_y: f64| (other_y - y).abs() < LINE_HEIGHT;
        let hits_label = labelled.iter().any(|&(from, to, other_y)| is_in_line(other_y) && from < end && x < to);
        let mut others = dots.iter().map(|(_, other)| place(other));
        if !hits_label && !others.any(|(other_x, other_y)| is_in_line(other_y) && x < other_x && other_x < end) {
            labelled.push((x, end, y));
            svg +=
                &format!("<text class=\"name\" x=\"{:.1}\" y=\"{:.1}\">{}</text>\n", x + 9.0, y + 4.0, escaped(&label));
        }
    }
    let (title, key) = (say(words::picture()), say(words::picture_key()));
    format!(
        "<h2>{title}</h2><div class=\"wide\"><svg class=\"scatter\" viewBox=\"0 0 1000 410\" role=\"img\" aria-label=\"{title}\">\n{svg}</svg></div><p class=\"faint\">{key}</p>"
    )
}
