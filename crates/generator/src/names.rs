//! Readable names for any number of items.

const KINDS: &str = "fresh organic frozen dried smoked roasted pickled spiced salted sweet wild \
    baby red green golden mixed sliced tinned local classic fine rustic mild crispy toasted";
const FOODS: &str = "almonds apples apricots beans beetroot berries biscuits bread carrots cheese \
    cherries chicken chillies corn crackers dates figs garlic ham herring lentils mackerel mango \
    mushrooms noodles oats olives onions peaches peanuts pears peas peppers plums potatoes rice \
    salmon sausages tomatoes walnuts tofu";

/// A name that no other item has. The lengths of the two lists have no common factor, so stepping
/// through both at once meets every pairing before it repeats.
pub(crate) fn readable(item: usize) -> String {
    static WORDS: std::sync::LazyLock<[Vec<&str>; 2]> =
        std::sync::LazyLock::new(|| [KINDS, FOODS].map(|words| words.split(' ').collect()));
    let [kinds, foods] = &*WORDS;
    let (kind, food) = (kinds[item % kinds.len()], foods[item % foods.len()]);
    match item / (kinds.len() * foods.len()) {
        0 => format!("{kind} {food}"),
        round => format!("{kind} {food} {}", round + 1),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_two_items_share_a_name() {
        let names: std::collections::HashSet<_> = (0..5000).map(super::readable).collect();
        assert_eq!(names.len(), 5000);
    }
}
