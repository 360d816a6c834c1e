//! A sink of any type behind one type, so that a search is compiled once and not for each sink.

use std::sync::{Mutex, PoisonError};

use crate::{Family, Flow, Row, Sink, SubsetTable};

/// Stands in for some other [`Sink`]. It costs one indirect call for each row, family or table.
pub struct AnySink<'a>(Box<dyn Fork<'a> + 'a>);

impl AnySink<'_> {
    /// Runs `work` with a stand-in for `sink`, which has everything once this returns.
    pub fn wrap<S: Sink, R>(sink: &mut S, work: impl FnOnce(&mut AnySink<'_>) -> R) -> R {
        let (own, home) = (sink.fork(), Mutex::new(sink));
        let mut stand_in = AnySink(Box::new(Away { own, home: &home }));
        let outcome = work(&mut stand_in);
        stand_in.0.go_home();
        outcome
    }
}

impl Sink for AnySink<'_> {
    fn fork(&self) -> Self {
        self.0.fork()
    }

    #[inline]
    fn push(&mut self, row: &Row<'_>) -> Flow {
        self.0.push(row)
    }

    #[inline]
    fn push_family(&mut self, family: &Family<'_>) -> Flow {
        self.0.push_family(family)
    }

    #[inline]
    fn push_table(&mut self, table: &SubsetTable<'_>) -> Flow {
        self.0.push_table(table)
    }

    fn merge(&mut self, other: Self) {
        other.0.go_home();
    }
}

/// Two forks of hidden type cannot be merged with each other, so each knows where it came from.
trait Fork<'a>: Send {
    fn fork(&self) -> AnySink<'a>;
    fn push(&mut self, row: &Row<'_>) -> Flow;
    fn push_family(&mut self, family: &Family<'_>) -> Flow;
    fn push_table(&mut self, table: &SubsetTable<'_>) -> Flow;
    fn go_home(self: Box<Self>);
}

/// Aligned so that two workers' forks never share a cache line.
#[repr(align(128))]
struct Away<'a, 's, S> {
    own: S,
    home: &'a Mutex<&'s mut S>,
}

impl<'a, S: Sink> Fork<'a> for Away<'a, '_, S> {
    fn fork(&self) -> AnySink<'a> {
        AnySink(Box::new(Self { own: self.own.fork(), home: self.home }))
    }

    fn push(&mut self, row: &Row<'_>) -> Flow {
        self.own.push(row)
    }

    fn push_family(&mut self, family: &Family<'_>) -> Flow {
        self.own.push_family(family)
    }

    fn push_table(&mut self, table: &SubsetTable<'_>) -> Flow {
        self.own.push_table(table)
    }

    fn go_home(self: Box<Self>) {
        self.home.lock().unwrap_or_else(PoisonError::into_inner).merge(self.own);
    }
}
