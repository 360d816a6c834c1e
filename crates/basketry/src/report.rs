//! What the HTML report needs from a job.

use basketry_model::Results;
use basketry_report::Report;

use crate::{Job, Summary};

impl Job<'_> {
    /// The settings and histories for a page on what [`collect`](Self::collect) returned.
    /// [`Report::write`] can then be called at any time, when the job and its data are gone.
    pub fn report(&self, results: &Results, summary: &Summary) -> Report {
        let _span = tracing::info_span!("report").entered();
        let facts = [
            ("Thresholds", Some(summary.thresholds().to_owned())),
            ("Terms", summary.terms().map(str::to_owned)),
            ("Algorithm", summary.work()),
            ("Closest", summary.closest().map(str::to_owned)),
        ];
        let mut report = Report::default();
        for (label, text) in facts.into_iter().filter_map(|(label, text)| Some((label, text?))) {
            report = report.with_fact(label, text);
        }
        if let Some(order) = self.order {
            report = report.sorted_by(order.measure.name, order.ascending);
        }
        match self.scope.dating.as_ref().zip(self.scope.data.held()) {
            Some((dating, data)) => report.with_histories(results, data, &dating.timeline),
            None => report,
        }
    }
}
