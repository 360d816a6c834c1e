//! Arrow batches.

use std::sync::Arc;

use arrow_array::types::Int64Type;
use arrow_array::{ArrayRef, ListArray, RecordBatch};

use super::*;
use crate::read_arrow;

fn lists(rows: Vec<Option<Vec<Option<i64>>>>, options: &ReadOptions) -> Result<Loaded, ReadError> {
    let column: ArrayRef = Arc::new(ListArray::from_iter_primitive::<Int64Type, _, _>(rows));
    read_arrow(&[RecordBatch::try_from_iter([("basket", column)]).unwrap()], options)
}

#[test]
fn an_empty_list_is_a_transaction_and_a_null_is_none() {
    for options in [no_options(), ReadOptions { no_header: true, ..no_options() }] {
        let rows = vec![Some(vec![]), Some(vec![None, Some(7)]), None, Some(vec![None])];
        let loaded = lists(rows, &options).unwrap();
        assert!(loaded.reading.to_string().ends_with("left out 1 row with no item"));
        assert_eq!(shown(Ok(loaded)), " / 7 / ");
        assert_eq!(shown(lists(vec![Some(vec![]), None, Some(vec![])], &options)), " / ");
        assert!(lists(vec![None], &options).unwrap_err().is_without_transactions());
    }
}
