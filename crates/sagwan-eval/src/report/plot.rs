//! Scores against one other figure, as inline SVG.

use super::html::Text;

/// The area inside the axes, in a picture of 560 by 300.
const LEFT: f64 = 48.0;
const RIGHT: f64 = 400.0;
const TOP: f64 = 14.0;
const BOTTOM: f64 = 256.0;
const COLOURS: [&str; 8] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#888888", "#e69f00", "#56b4e9", "#8c564b"];

pub(super) struct Point {
    pub x: f64,
    pub score: f64,
    pub interval: [f64; 2],
}

pub(super) struct Plot<'a> {
    pub title: &'a str,
    pub axis: &'a str,
    pub logarithmic: bool,
    /// Each memory's name and points, from left to right.
    pub series: Vec<(&'a str, Vec<Point>)>,
    /// Points to join with a dashed line.
    pub front: Vec<(f64, f64)>,
}

/// The points that no other beats on both counts, a lower `x` and a higher score being better.
pub(super) fn pareto_front(mut points: Vec<(f64, f64)>) -> Vec<(f64, f64)> {
    points.sort_by(|a, b| a.0.total_cmp(&b.0).then(b.1.total_cmp(&a.1)));
    let mut best = f64::NEG_INFINITY;
    points.retain(|(_, score)| {
        let is_better = *score > best;
        best = best.max(*score);
        is_better
    });
    points
}

impl Plot<'_> {
    pub fn figure(&self) -> String {
        let mut xs = Vec::from_iter(self.series.iter().flat_map(|(_, points)| points).map(|point| point.x));
        xs.sort_by(f64::total_cmp);
        xs.dedup();
        let scale = |x: f64| if self.logarithmic { x.ln_1p() } else { x };
        let [low, high] = [xs.first(), xs.last()].map(|x| scale(x.copied().unwrap_or(0.0)));
        let across = |x: f64| {
            let share = if high > low { (scale(x) - low) / (high - low) } else { 0.5 };
            LEFT + 16.0 + share * (RIGHT - LEFT - 32.0)
        };
        let up = |score: f64| BOTTOM - score * (BOTTOM - TOP);
        let path = |points: &mut dyn Iterator<Item = (f64, f64)>| {
            String::from_iter(points.map(|(x, score)| format!("{:.1},{:.1} ", across(x), up(score))))
        };

        let title = Text(self.title);
        let mut svg = format!(r#"<figure><svg viewBox="0 0 560 300" role="img" aria-label="{title}">"#);
        for percent in [0, 25, 50, 75, 100] {
            let y = up(f64::from(percent) / 100.0);
            svg += &format!(r#"<path class="grid" d="M{LEFT} {y}H{RIGHT}"/>"#);
            svg += &format!(r#"<text x="42" y="{}" text-anchor="end">{percent}%</text>"#, y + 4.0);
        }
        let mut free_from = 0.0;
        for x in xs {
            if across(x) >= free_from {
                let decimals = if x.fract() == 0.0 || x >= 100.0 {
                    0
                } else if x >= 1.0 {
                    1
                } else {
                    3
                };
                svg += &format!(
                    r#"<text x="{:.1}" y="272" text-anchor="middle">{x:.decimals$}</text>"#,
                    across(x)
                );
                free_from = across(x) + 44.0;
            }
        }
        svg += &format!(r#"<text x="224" y="292" text-anchor="middle">{}</text>"#, Text(self.axis));
        svg += &format!(r#"<polyline class="front" points="{}"/>"#, path(&mut self.front.iter().copied()));
        for (number, (name, points)) in self.series.iter().enumerate() {
            let (colour, name, row) = (COLOURS[number % COLOURS.len()], Text(name), 22 + 18 * number);
            let line = path(&mut points.iter().map(|point| (point.x, point.score)));
            // Earlier memories get wider marks, so that equal scores do not hide one another.
            let radius = 2.5 + 4.0 * (1.0 - number as f64 / self.series.len() as f64);
            svg +=
                &format!(r#"<g stroke="{colour}" fill="{colour}"><polyline fill="none" points="{line}"/>"#);
            for Point { x, score, interval } in points {
                let ([low, high], x, y) = (interval.map(up), across(*x), up(*score));
                svg += &format!(r#"<path opacity=".5" d="M{x:.1} {low:.1}V{high:.1}"/>"#);
                svg += &format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}"><title>{name}: "#);
                svg += &format!("{:.1}%</title></circle>", score * 100.0);
            }
            svg += &format!(
                r#"<circle cx="416" cy="{}" r="4"/></g><text x="426" y="{row}">{name}</text>"#,
                row - 4
            );
        }
        format!("{svg}</svg><figcaption>{title}</figcaption></figure>\n")
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_front_leaves_out_whatever_is_dearer_and_no_better() {
        let points = vec![(9.0, 0.9), (1.0, 0.2), (1.0, 0.5), (5.0, 0.4), (12.0, 0.9)];
        assert_eq!(super::pareto_front(points), [(1.0, 0.5), (9.0, 0.9)]);
    }
}
