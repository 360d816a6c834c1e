//! Association rules, and when they hold: one validated query from transactions to results.
