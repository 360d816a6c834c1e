//! Readers of transaction files and writers of mining results.
