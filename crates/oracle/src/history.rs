//! One itemset along a time axis, with every interval tried. An interval is a list of granules.

use basketry_model::{Granule, Interval, Timeline};

use crate::Question;
use crate::counting::sum;

pub(crate) struct History<'a> {
    question: &'a Question,
    /// The itemset's count, and the number of transactions, in each granule.
    counts: Vec<f64>,
    totals: Vec<f64>,
    /// The share to reach, as a numerator and a denominator.
    share: [f64; 2],
}

impl<'a> History<'a> {
    pub(crate) fn new(question: &'a Question, timeline: &Timeline, cover: &[(usize, f64)]) -> Self {
        let granules = timeline.axis().whole().span();
        let totals =
            Vec::from_iter((0..granules).map(|it| timeline.total(Interval::new(it, it)) as f64));
        let mut counts = vec![0.0; totals.len()];
        cover.iter().for_each(|&(number, membership)| {
            counts[timeline.granules()[number].0 as usize] += membership
        });

        let [plain, surge] = [question.support.share, question.min_surge]
            .map(|it| [it.numerator() as f64, it.denominator() as f64]);
        let raised = [surge[0] * sum(cover), surge[1] * timeline.granules().len() as f64];
        let share = if raised[0] * plain[1] > plain[0] * raised[1] { raised } else { plain };
        Self { question, counts, totals, share }
    }

    /// The periods along a line of granules.
    pub(crate) fn periods(&self, line: &[u32]) -> Vec<Interval> {
        let Some((start, span)) = self.best(line, line.len()) else { return Vec::new() };
        let period = Interval::new(line[start], line[start + span - 1]);
        [self.periods(&line[..start]), vec![period], self.periods(&line[start + span..])].concat()
    }

    pub(crate) fn periods_on_ring(&self) -> Vec<Interval> {
        let slots = self.totals.len();
        let turns = Vec::from_iter((0..slots as u32).cycle().take(2 * slots));
        let is_cut = |&slot: &u32| self.totals[slot as usize] == 0.0;
        if let Some(cut) = turns.iter().position(is_cut) {
            return turns[cut..cut + slots]
                .split(is_cut)
                .flat_map(|line| self.periods(line))
                .collect();
        }
        let Some((start, span)) = self.best(&turns, slots) else { return Vec::new() };
        let first = Interval::new(turns[start], turns[start + span - 1]);
        [vec![first], self.periods(&turns[start + span..start + slots])].concat()
    }

    /// The start and the span of the frequent interval of greatest excess: the shortest, then the
    /// earliest.
    fn best(&self, line: &[u32], longest: usize) -> Option<(usize, usize)> {
        let all =
            (1..=longest).flat_map(|span| (0..=line.len() - span).map(move |start| (start, span)));
        let part = |(start, span): (usize, usize)| &line[start..start + span];
        all.filter(|&it| self.is_frequent(part(it)))
            .min_by(|&a, &b| self.excess(part(b)).total_cmp(&self.excess(part(a))))
    }

    pub(crate) fn is_frequent(&self, granules: &[u32]) -> bool {
        granules.len() >= self.question.min_span as usize
            && over(&self.counts, granules) >= self.question.min_count()
            && self.excess(granules) >= 0.0
    }

    pub(crate) fn count_in(&self, interval: Interval) -> f64 {
        (0..)
            .zip(&self.counts)
            .filter(|&(granule, _)| interval.holds(Granule(granule)))
            .map(|it| it.1)
            .sum()
    }

    /// Times the share's denominator.
    fn excess(&self, granules: &[u32]) -> f64 {
        over(&self.counts, granules) * self.share[1] - self.share[0] * over(&self.totals, granules)
    }
}

fn over(values: &[f64], granules: &[u32]) -> f64 {
    granules.iter().map(|&granule| values[granule as usize]).sum()
}
