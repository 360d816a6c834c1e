//! How far the rules reached: the baskets that got nothing, and the items that led nowhere.

use basketry_model::ItemId;
use basketry_rules::RuleIndex;

use super::baskets::Baskets;
use crate::summary::{counted, grouped};

const MOST_LISTED: usize = 5;

/// The summary of some recommendations.
#[derive(Clone, Debug)]
pub struct Coverage {
    recommendations: usize,
    baskets: usize,
    answered: usize,
    /// The baskets' items that are in no antecedent.
    idle: Vec<String>,
    /// Those that the rules know only as attributes.
    bare: Vec<String>,
    /// Those that the mined data did not have.
    unknown: Vec<String>,
}

impl Coverage {
    /// `places` has the basket of each recommendation, in order.
    pub(super) fn new(
        baskets: &Baskets<'_>,
        index: &RuleIndex<'_>,
        places: impl ExactSizeIterator<Item = u32>,
    ) -> Self {
        let mut is_met = vec![false; baskets.items.distinct_items()];
        baskets.items.iter().flatten().for_each(|item| is_met[item.index()] = true);
        let (mut idle, mut bare, mut unknown) = (Vec::new(), Vec::new(), Vec::new());
        for (id, name) in baskets.names().enumerate().filter(|&(id, _)| is_met[id]) {
            if baskets.lacks_value(id) {
                bare.push(name.to_owned());
            } else if id >= baskets.catalog.len() {
                unknown.push(name.to_owned());
            } else if !index.has_rules_for(ItemId::new(id)) {
                idle.push(name.to_owned());
            }
        }
        let (recommendations, mut latest) = (places.len(), None);
        let answered = places.filter(|&place| latest.replace(place) != Some(place)).count();
        Self { recommendations, baskets: baskets.items.len(), answered, idle, bare, unknown }
    }

    /// How many recommendations there are, and for how many of the baskets.
    pub fn found(&self) -> String {
        let share = match self.answered {
            answered if answered == self.baskets || answered == 0 => String::new(),
            answered => format!("{} of ", grouped(answered)),
        };
        let recommendations = counted(self.recommendations, "recommendation");
        format!("{recommendations} for {share}{}", counted(self.baskets, "basket"))
    }

    /// A line for each kind of item that no rule starts from.
    pub fn notes(&self) -> Vec<String> {
        let note = |(lead, names): (&str, &Vec<String>)| {
            let listed = Vec::from_iter(names.iter().take(MOST_LISTED).map(|it| format!("{it:?}")));
            let rest = match names.len() - listed.len() {
                0 => String::new(),
                rest => format!(" and {} more", grouped(rest)),
            };
            (!names.is_empty()).then(|| format!("{lead}: {}{rest}", listed.join(", ")))
        };
        let kinds = [
            ("No rules for", &self.idle),
            ("The rules need a value, such as --quantity COL --fuzzy reads, for", &self.bare),
            ("Not in the mined data", &self.unknown),
        ];
        kinds.into_iter().filter_map(note).collect()
    }
}
