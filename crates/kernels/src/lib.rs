//! Vectorised, parallel counting kernels for itemset mining.
