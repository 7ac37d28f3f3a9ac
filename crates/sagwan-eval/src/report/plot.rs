//! Scores against one other figure, as inline SVG.

use super::axis::Axis;
use super::markup::Text;

/// The picture, and the area inside its axes.
const WIDTH: f64 = 400.0;
const HEIGHT: f64 = 270.0;
const LEFT: f64 = 44.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = 226.0;
/// The room between the outermost marks and the area's edges.
const MARGIN: f64 = 26.0;
/// The room that a label on the axis needs.
const LABEL: f64 = 48.0;
/// How far apart the marks of memories at one place are set, and how far at most in all.
const NUDGE: f64 = 7.0;
const WIDEST_NUDGE: f64 = 36.0;
const COLOURS: [&str; 7] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#888888", "#e69f00", "#56b4e9"];
/// Outlines around the origin, so that colour is not all that tells two memories apart.
const SHAPES: [&str; 4] = [
    "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
    "M-4-4h8v8h-8z",
    "M0-5.5l5.5 9.5h-11z",
    "M0-5.5l5.5 5.5l-5.5 5.5l-5.5-5.5z",
];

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
    /// The Pareto front, in a plot that has one point for each memory.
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
    /// Every `x` that has a point, from left to right.
    pub fn places(&self) -> Vec<f64> {
        let mut xs = Vec::from_iter(self.series.iter().flat_map(|(_, points)| points).map(|point| point.x));
        xs.sort_by(f64::total_cmp);
        xs.dedup();
        xs
    }

    pub fn figure(&self) -> String {
        let (axis, title) = (Axis::new(&self.places(), self.logarithmic), Text(self.title));
        let mut svg = self.frame(&axis);
        let mut legend = String::new();
        for (number, (name, points)) in self.series.iter().enumerate().filter(|(_, one)| !one.1.is_empty()) {
            let (colour, shape) = (COLOURS[number % COLOURS.len()], SHAPES[number % SHAPES.len()]);
            let (name, at) = (Text(name), |point: &Point| self.spot(&axis, number, point));
            let line = String::from_iter(points.iter().map(|p| format!("{:.1},{:.1} ", at(p), up(p.score))));
            svg +=
                &format!(r#"<g stroke="{colour}" fill="{colour}"><polyline fill="none" points="{line}"/>"#);
            for point in points {
                let ([low, high], x, y) = (point.interval.map(up), at(point), up(point.score));
                svg += &format!(r#"<path opacity=".5" d="M{x:.1} {low:.1}V{high:.1}"/>"#);
                svg += &format!(r#"<path class="mark" transform="translate({x:.1} {y:.1})" d="{shape}">"#);
                svg += &format!("<title>{name}: {:.1}%</title></path>", point.score * 100.0);
            }
            svg += "</g>";
            legend += &format!(r#"<li><svg viewBox="-7 -7 14 14" aria-hidden="true"><path fill="{colour}" "#);
            legend += &format!(r#"d="{shape}"/></svg>{name}</li>"#);
        }
        if !self.front.is_empty() {
            legend +=
                r#"<li><svg viewBox="0 0 14 14" aria-hidden="true"><path class="front" d="M0 7h14"/></svg>"#;
            legend += "Pareto front</li>";
        }
        format!(
            "<figure><figcaption>{title}</figcaption><svg viewBox=\"0 0 {WIDTH} {HEIGHT}\" role=\"img\" \
             aria-label=\"{title}\">{svg}</svg><ul>{legend}</ul></figure>\n"
        )
    }

    /// The grid, the labels and the front.
    fn frame(&self, axis: &Axis) -> String {
        let mut svg = String::new();
        for percent in [0, 25, 50, 75, 100] {
            let y = up(f64::from(percent) / 100.0);
            svg += &format!(r#"<path class="grid" d="M{LEFT} {y}H{WIDTH}"/>"#);
            svg +=
                &format!(r#"<text x="{}" y="{}" text-anchor="end">{percent}%</text>"#, LEFT - 6.0, y + 4.0);
        }
        let label = |x: f64, y: f64, text: &str| {
            format!(r#"<text x="{x:.1}" y="{y}" text-anchor="middle">{}</text>"#, Text(text))
        };
        let mut free_from = 0.0;
        for tick in if self.front.is_empty() { self.places() } else { axis.round_values() } {
            let x = across(axis, tick);
            if x >= free_from {
                svg += &format!(r#"<path class="grid" d="M{x:.1} {TOP}V{BOTTOM}"/>"#);
                svg += &label(x, BOTTOM + 19.0, &tick.to_string());
                free_from = x + LABEL;
            }
        }
        let name = format!("{}{}", self.axis, if self.logarithmic { " (log scale)" } else { "" });
        svg += &label((LEFT + WIDTH) / 2.0, HEIGHT - 5.0, &name);
        // In steps, since nothing can be had between two memories.
        let step = |(x, score): &(f64, f64)| format!("H{:.1}V{:.1}", across(axis, *x), up(*score));
        if let [(x, score), rest @ ..] = &self.front[..] {
            let (x, y, steps) = (across(axis, *x), up(*score), String::from_iter(rest.iter().map(step)));
            svg += &format!(r#"<path class="front" d="M{x:.1} {y:.1}{steps}H{WIDTH}"/>"#);
        }
        svg
    }

    /// Where across the picture a series has this point. Marks that would hide one another stand side by side.
    fn spot(&self, axis: &Axis, number: usize, point: &Point) -> f64 {
        let near = |a: f64, b: f64| (a - b).abs() < NUDGE;
        // On curves the intervals overlap too, whatever the scores.
        let clashes = |other: &&Point| {
            near(across(axis, other.x), across(axis, point.x))
                && (self.front.is_empty() || near(up(other.score), up(point.score)))
        };
        let crowd = |series: &[(&str, Vec<Point>)]| {
            let marks = series.iter().filter_map(|(_, points)| points.iter().find(clashes));
            Vec::from_iter(marks.map(|mark| across(axis, mark.x)))
        };
        let (before, all) = (crowd(&self.series[..number]).len() as f64, crowd(&self.series));
        let count = all.len() as f64;
        all.iter().sum::<f64>() / count + (before - (count - 1.0) / 2.0) * NUDGE.min(WIDEST_NUDGE / count)
    }
}

fn across(axis: &Axis, x: f64) -> f64 {
    LEFT + MARGIN + axis.share(x) * (WIDTH - LEFT - 2.0 * MARGIN)
}

fn up(score: f64) -> f64 {
    BOTTOM - score * (BOTTOM - TOP)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_front_leaves_out_whatever_is_dearer_and_no_better() {
        let points = vec![(9.0, 0.9), (1.0, 0.2), (1.0, 0.5), (5.0, 0.4), (12.0, 0.9)];
        assert_eq!(pareto_front(points), [(1.0, 0.5), (9.0, 0.9)]);
    }

    #[test]
    fn marks_that_nearly_coincide_stand_apart_and_others_stay() {
        let one = |x| ("memory", vec![Point { x, score: 0.5, interval: [0.4, 0.6] }]);
        let series = Vec::from([0.82, 0.81, 3.0].map(one));
        let plot = Plot { title: "", axis: "", logarithmic: true, series, front: vec![(0.81, 0.5)] };
        let axis = Axis::new(&plot.places(), true);
        let [a, b, alone] = [0, 1, 2].map(|number| plot.spot(&axis, number, &plot.series[number].1[0]));
        assert!((a - b).abs() > NUDGE - 0.1 && alone == across(&axis, 3.0));
    }
}
