//! Counts and times of requests, in Prometheus's text format.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

const BUCKETS: [f64; 12] =
    [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0, 30.0, f64::INFINITY];

/// By method and route. A route is a pattern of our own, so labels are few and need no escaping.
#[derive(Default)]
pub(crate) struct Metrics(Mutex<BTreeMap<(&'static str, String), Route>>);

#[derive(Default)]
struct Route {
    statuses: BTreeMap<u16, u64>,
    /// How many requests took at most each of [`BUCKETS`].
    within: [u64; BUCKETS.len()],
    seconds: f64,
}

impl Metrics {
    pub fn record(&self, method: &'static str, route: &str, status: u16, took: Duration) {
        let seconds = took.as_secs_f64();
        let mut routes = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let route = routes.entry((method, route.to_owned())).or_default();
        *route.statuses.entry(status).or_default() += 1;
        route.seconds += seconds;
        for (count, bound) in route.within.iter_mut().zip(BUCKETS) {
            *count += u64::from(seconds <= bound);
        }
    }

    /// The page, with `gauges` as name, help and value.
    pub fn render(&self, gauges: &[(&str, &str, usize)]) -> String {
        let family = |name, kind, help| format!("# HELP sagwan_{name} {help}\n# TYPE sagwan_{name} {kind}\n");
        let mut counts = family("requests_total", "counter", "Requests answered.");
        let mut times = family("request_seconds", "histogram", "Time until the answer began.");
        for ((method, pattern), route) in self.0.lock().unwrap_or_else(PoisonError::into_inner).iter() {
            let labels = format!("method=\"{method}\",route=\"{pattern}\"");
            for (status, count) in &route.statuses {
                let _ = writeln!(counts, "sagwan_requests_total{{{labels},status=\"{status}\"}} {count}");
            }
            for (count, bound) in route.within.iter().zip(BUCKETS) {
                let bound = if bound.is_finite() { bound.to_string() } else { "+Inf".to_owned() };
                let _ = writeln!(times, "sagwan_request_seconds_bucket{{{labels},le=\"{bound}\"}} {count}");
            }
            let total: u64 = route.statuses.values().sum();
            let _ = writeln!(times, "sagwan_request_seconds_sum{{{labels}}} {}", route.seconds);
            let _ = writeln!(times, "sagwan_request_seconds_count{{{labels}}} {total}");
        }
        let gauge = |&(name, help, value)| format!("{}sagwan_{name} {value}\n", family(name, "gauge", help));
        counts + &times + &gauges.iter().map(gauge).collect::<String>()
    }
}
