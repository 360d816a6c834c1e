//! A table as an SVG plot: a panel for each group of rows, side by side over one legend.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};
use plotters::coord::Shift;
use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use crate::table::{Line, Rounded, Table};

const FONT: &str = "sans-serif";
const SIZE: (u32, u32) = (1080, 440);
const LEGEND_HEIGHT: u32 = 36;
/// Okabe and Ito's colours, which the colour-blind can tell apart.
const COLORS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(0, 0, 0),
];

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// Some columns of a table against its first column of numbers.
pub(crate) struct Plot {
    pub(crate) title: &'static str,
    pub(crate) x: Axis,
    pub(crate) y: Axis,
    /// The columns to draw.
    pub(crate) series: &'static [&'static str],
}

/// A scale, with its label.
#[derive(Clone, Copy)]
pub(crate) enum Axis {
    Linear(&'static str),
    /// An empty label stands for the name of the panel.
    Log(&'static str),
}

impl Plot {
    pub(crate) fn draw(&self, table: &Table, path: &Path) -> Result<()> {
        let column = |name| {
            let place = table.columns[1..].iter().position(|column| column == name);
            place.with_context(|| format!("{} has no column {name}", table.name))
        };
        let columns = self.series.iter().map(column).collect::<Result<Vec<_>>>()?;
        let root = SVGBackend::new(path, SIZE).into_drawing_area();
        root.fill(&WHITE)?;
        let (top, legend) = root.split_vertically(SIZE.1 - LEGEND_HEIGHT);
        let groups: Vec<_> = table.rows.chunk_by(|a, b| a.group == b.group).collect();
        let panels = top.titled(self.title, (FONT, 24))?.split_evenly((1, groups.len()));
        for (panel, rows) in panels.iter().zip(groups) {
            self.draw_panel(panel, table, rows, &columns)?;
        }
        self.draw_legend(&legend)?;
        Ok(root.present()?)
    }

    fn draw_panel(
        &self,
        area: &Area<'_>,
        table: &Table,
        rows: &[Line],
        columns: &[usize],
    ) -> Result<()> {
        let (x, y, name) = (self.x, self.y, &rows[0].group);
        // Every panel has the same vertical scale, which starts at 0 unless it is logarithmic.
        let ys = table.rows.iter().flat_map(|row| columns.iter().map(|&at| row.numbers[at]));
        let mut chart = ChartBuilder::on(area)
            .caption(name, (FONT, 18))
            .margin(12)
            .x_label_area_size(44)
            .y_label_area_size(60)
            .build_cartesian_2d(
                x.range(rows.iter().map(|row| row.numbers[0])),
                y.range(ys.chain([0.0])),
            )?;
        chart
            .configure_mesh()
            .light_line_style(TRANSPARENT)
            .label_style((FONT, 15))
            .x_desc(x.label(name))
            .y_desc(y.label(name))
            .x_label_formatter(&|&place| x.tick(place))
            .y_label_formatter(&|&place| y.tick(place))
            .draw()?;
        for (series, &column) in columns.iter().enumerate() {
            let point = |row: &Line| (x.place(row.numbers[0]), y.place(row.numbers[column]));
            let points = rows.iter().map(point).filter(|(_, y)| y.is_finite());
            chart.draw_series(LineSeries::new(points.clone(), COLORS[series].stroke_width(2)))?;
            chart.draw_series(points.map(|point| marker(series, point)))?;
        }
        Ok(())
    }

    fn draw_legend(&self, area: &Area<'_>) -> Result<()> {
        let entries = area.margin(0, 0, 80, 0).split_evenly((1, COLORS.len()));
        for (series, (entry, name)) in entries.iter().zip(self.series).enumerate() {
            entry.draw(&PathElement::new([(0, 14), (24, 14)], COLORS[series].stroke_width(2)))?;
            entry.draw(&marker(series, (12, 14)))?;
            entry.draw(&Text::new(*name, (30, 8), (FONT, 17)))?;
        }
        Ok(())
    }
}

/// Dots and rings take turns, so that neighbours with the same values can both be seen.
fn marker<C>(series: usize, at: C) -> Circle<C, u32> {
    match series % 2 {
        0 => Circle::new(at, 3, COLORS[series].filled()),
        _ => Circle::new(at, 6, COLORS[series].stroke_width(2)),
    }
}

impl Axis {
    fn label(self, panel: &str) -> String {
        match self {
            Self::Linear(label) => label.to_owned(),
            Self::Log(label) => {
                format!("{} (log scale)", if label.is_empty() { panel } else { label })
            }
        }
    }

    /// Where a value lies along the axis.
    fn place(self, value: f64) -> f64 {
        match self {
            Self::Linear(_) => value,
            Self::Log(_) => value.log10(),
        }
    }

    /// The text of the tick at a place, such as `0.5` or `20K`.
    fn tick(self, place: f64) -> String {
        let value = if let Self::Log(_) = self { 10f64.powf(place) } else { place };
        match value.round() {
            1e6.. => format!("{}M", Rounded(value / 1e6)),
            1e3.. => format!("{}K", Rounded(value / 1e3)),
            _ => Rounded(value).to_string(),
        }
    }

    /// The places of `values` with a margin, and round ticks.
    fn range(self, values: impl Iterator<Item = f64>) -> Ruler {
        let places = values.map(|value| self.place(value)).filter(|place| place.is_finite());
        let (low, high) =
            places.fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)));
        let margin = ((high - low) * 0.05).max(0.05);
        let range = low - margin..high + margin;
        let ticks = match self {
            Self::Linear(_) => RangedCoordf64::from(range.clone()).key_points(8),
            Self::Log(_) => {
                let steps: &[f64] = if high - low > 2.5 { &[1.0] } else { &[1.0, 2.0, 5.0] };
                let decades = (low.floor() as i32..=high.ceil() as i32).map(f64::from);
                let ticks = decades.flat_map(|at| steps.iter().map(move |step| at + step.log10()));
                ticks.filter(|tick| range.contains(tick)).collect()
            }
        };
        Ruler { line: range.into(), ticks }
    }
}

/// A stretch of an axis with ticks of our choosing.
struct Ruler {
    line: RangedCoordf64,
    ticks: Vec<f64>,
}

impl Ranged for Ruler {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, place: &f64, pixels: (i32, i32)) -> i32 {
        self.line.map(place, pixels)
    }

    fn key_points<H: KeyPointHint>(&self, _: H) -> Vec<f64> {
        self.ticks.clone()
    }

    fn range(&self) -> Range<f64> {
        self.line.range()
    }
}
