//! The pictures of the HTML report.

use camino::Utf8Path;
use ctxc_common::text::grouped;
use ctxc_proto::context::{Context, Entry, Kind, Load};
use ctxc_proto::history::Event;

use super::Formatter;
use super::context::{groups, name, total};
use crate::dates;
use crate::page::Page;
use crate::page::html::escaped;
use crate::words::{self, label};

/// The proportions of `.treemap`.
const CANVAS: Rect = Rect { x: 0.0, y: 0.0, width: 1000.0, height: 400.0 };
/// Entries under this share of the whole become one tile for each kind.
const SMALLEST_TILE: f64 = 0.002;
const LABEL_NEEDS: (f64, f64) = (58.0, 36.0);

#[derive(Debug, Clone, Copy)]
struct Rect {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

/// One rectangle for each size, largest first, by halving the list along the longer side.
fn layout(sizes: &[usize], area: Rect) -> Vec<Rect> {
    if sizes.len() < 2 {
        return vec![area; sizes.len()];
    }
    let whole: usize = sizes.iter().sum();
    let sum = |count: usize| sizes[..count].iter().sum::<usize>();
    let cut = (1..sizes.len()).min_by_key(|&count| (sum(count) * 2).abs_diff(whole)).unwrap_or(1);
    let share = sum(cut) as f64 / whole.max(1) as f64;
    let (first, second) = if area.width >= area.height {
        let width = area.width * share;
        (Rect { width, ..area }, Rect { x: area.x + width, width: area.width - width, ..area })
    } else {
        let height = area.height * share;
        (Rect { height, ..area }, Rect { y: area.y + height, height: area.height - height, ..area })
    };
    [layout(&sizes[..cut], first), layout(&sizes[cut..], second)].concat()
}

pub fn treemaps(page: &mut Page, context: &Context, formatter: &Formatter) {
    for (load, label) in [(Load::Always, label::always()), (Load::OnDemand, label::ondemand())] {
        let groups = groups(context, load);
        let sizes: Vec<_> = groups.iter().map(|(_, entries)| total(entries)).collect();
        let whole: usize = sizes.iter().sum();
        if whole == 0 {
            continue;
        }
        let shown = groups.iter().flat_map(|(_, entries)| large_and_small(entries, whole).0);
        let names: Vec<_> = shown.map(|entry| name(entry)).collect();
        let tiles: String = groups
            .iter()
            .zip(layout(&sizes, CANVAS))
            .map(|((kind, entries), area)| tiles(*kind, large_and_small(entries, whole), area, &names, formatter))
            .collect();
        let key = |((kind, _), size): (&(Kind, _), &usize)| {
            let name = escaped(&formatter.say(label::kind(*kind)));
            format!("<span><i class=\"{kind}\"></i>{name} {}</span>", grouped(*size))
        };
        let legend: String = groups.iter().zip(&sizes).map(key).collect();
        page.heading(3, format!("{}: {}", formatter.say(label), formatter.say(words::summary::tokens(whole))));
        page.figure(format!("<div class=\"treemap\">\n{tiles}</div><p class=\"legend\">{legend}</p>"));
    }
}

type LargeAndSmall<'a> = (&'a [&'a Entry], &'a [&'a Entry]);

fn large_and_small<'a>(entries: &'a [&'a Entry], whole: usize) -> LargeAndSmall<'a> {
    entries.split_at(entries.partition_point(|entry| entry.tokens as f64 >= whole as f64 * SMALLEST_TILE))
}

/// The shortest end of a path that no other has.
fn distinct_end<'a>(path: &'a str, all: &[String]) -> &'a str {
    let mut ends = path.rmatch_indices('/').map(|(slash, _)| &path[slash + 1..]);
    let is_shared = |end: &str| all.iter().any(|other| other != path && Utf8Path::new(other).ends_with(end));
    ends.find(|end| !is_shared(end)).unwrap_or(path)
}

fn tiles(kind: Kind, (large, small): LargeAndSmall, area: Rect, names: &[String], formatter: &Formatter) -> String {
    let mut parts: Vec<_> = large.iter().map(|entry| (name(entry), entry.tokens)).collect();
    if !small.is_empty() {
        parts.push((formatter.say(words::report::others(small.len())), total(small)));
    }
    let sizes: Vec<_> = parts.iter().map(|(_, tokens)| *tokens).collect();
    let tile = |((name, tokens), rect): (&(String, usize), Rect)| {
        let short = escaped(distinct_end(name, names));
        let fits = rect.width >= LABEL_NEEDS.0 && rect.height >= LABEL_NEEDS.1;
        let label = if fits { format!("<span>{short}<br>{}</span>", grouped(*tokens)) } else { String::new() };
        let [left, width] = [rect.x, rect.width].map(|length| length * 100.0 / CANVAS.width);
        let [top, height] = [rect.y, rect.height].map(|length| length * 100.0 / CANVAS.height);
        let place = format!("left:{left:.2}%;top:{top:.2}%;width:{width:.2}%;height:{height:.2}%");
        format!(
            "<div class=\"{kind}\" style=\"{place}\" title=\"{}: {}\">{label}</div>\n",
            escaped(name),
            grouped(*tokens)
        )
    };
    parts.iter().zip(layout(&sizes, area)).map(tile).collect()
}

/// Always-on tokens at each change, from zero up.
pub fn trend(events: &[Event]) -> String {
    const PLOT: Rect = Rect { x: 70.0, y: 12.0, width: 915.0, height: 120.0 };
    let highest = events.iter().map(|event| event.always_tokens).max().unwrap_or(0).max(1);
    let point = |(index, event): (usize, &Event)| {
        let along = index as f64 / (events.len() - 1).max(1) as f64;
        (PLOT.x + PLOT.width * along, PLOT.y + PLOT.height * (1.0 - event.always_tokens as f64 / highest as f64))
    };
    let points: Vec<_> = events.iter().enumerate().map(point).collect();
    let line: Vec<_> = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
    let dot = |((x, y), event): (&(f64, f64), &Event)| {
        format!(
            "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"3\"><title>{}: {}</title></circle>",
            dates::moment(event.time),
            grouped(event.always_tokens)
        )
    };
    let dots: String = points.iter().zip(events).map(dot).collect();
    let axis = format!(
        "<text x=\"0\" y=\"{}\">{}</text><text x=\"0\" y=\"{}\">0</text>",
        PLOT.y + 4.0,
        grouped(highest),
        PLOT.y + PLOT.height + 4.0
    );
    let line = line.join(" ");
    format!("<div class=\"wide\"><svg viewBox=\"0 0 1000 145\">{axis}<polyline points=\"{line}\"/>{dots}</svg></div>")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_of_one_name_get_as_much_of_their_paths_as_tells_them_apart() {
        let paths =
            ["FEATURE.md", "src/auth/FEATURE.md", "a/cart/FEATURE.md", "b/cart/FEATURE.md", "docs/MY-FEATURE.md"];
        let all = paths.map(str::to_owned);
        assert_eq!(
            paths.map(|path| distinct_end(path, &all)),
            ["FEATURE.md", "auth/FEATURE.md", "a/cart/FEATURE.md", "b/cart/FEATURE.md", "MY-FEATURE.md"]
        );
    }

    #[test]
    fn each_tile_gets_its_share_of_the_area() {
        let sizes = [50, 25, 13, 7, 4, 1];
        for (size, rect) in sizes.iter().zip(layout(&sizes, CANVAS)) {
            assert!((rect.width * rect.height - *size as f64 * 4000.0).abs() < 0.01, "{size}: {rect:?}");
        }
    }
}
