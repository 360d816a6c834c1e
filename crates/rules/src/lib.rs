//! Association rule generation and measures.
