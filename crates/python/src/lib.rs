//! The native part of the Python package: keywords in, Arrow out. Every default and check is in
//! the `basketry` crate, and what users see is in `python/basketry/`.

mod arrow;
mod error;
mod generate;
mod input;
mod keywords;
mod mine;
mod mlxtend;
mod options;
mod output;
mod results;
mod run;
mod spark;

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<arrow::Batches>()?;
    module.add_class::<generate::Synthetic>()?;
    module.add_class::<results::Found>()?;
    module.add_function(wrap_pyfunction!(mine::collect, module)?)?;
    module.add_function(wrap_pyfunction!(mine::count, module)?)?;
    module.add_function(wrap_pyfunction!(results::read_rules, module)?)?;
    spark::register(module)?;
    mlxtend::register(module)
}
