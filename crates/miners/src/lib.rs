//! Frequent and temporal itemset miners.
