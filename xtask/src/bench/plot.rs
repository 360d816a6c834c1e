//! One picture of the ratios: a row for each workload, and a colour for each group.

use std::path::Path;

use anyhow::Result;
use plotters::prelude::*;

const COLOURS: [RGBColor; 4] =
    [RGBColor(0, 114, 178), RGBColor(230, 159, 0), RGBColor(0, 158, 115), RGBColor(204, 121, 167)];

/// How many times faster than the best peer one race was.
pub(super) struct Ratio {
    pub(super) group: &'static str,
    pub(super) workload: String,
    pub(super) ratio: f64,
}

pub(super) fn draw(ratios: &[Ratio], path: &Path) -> Result<()> {
    let mut rows: Vec<&str> = Vec::new();
    for Ratio { workload, .. } in ratios {
        if !rows.contains(&workload.as_str()) {
            rows.insert(0, workload);
        }
    }
    let each = ratios.iter().map(|it| it.ratio);
    let (least, most) = (each.clone().fold(1.0, f64::min), each.fold(10.0, f64::max));

    let area = SVGBackend::new(path, (760, 90 + 26 * rows.len() as u32)).into_drawing_area();
    area.fill(&WHITE)?;
    let ticks = Vec::from([1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 500.0]);
    let mut chart = ChartBuilder::on(&area)
        .margin(16)
        .x_label_area_size(44)
        .y_label_area_size(160)
        .build_cartesian_2d(
            (least..most * 1.3).log_scale().with_key_points(ticks),
            (0..rows.len().saturating_sub(1)).into_segmented(),
        )?;
    let row_name = |value: &SegmentValue<usize>| match value {
        SegmentValue::CenterOf(row) => rows.get(*row).copied().unwrap_or_default().to_owned(),
        _ => String::new(),
    };
    chart
        .configure_mesh()
        .label_style(("sans-serif", 15))
        .x_desc("Times faster than the best peer")
        .x_label_formatter(&|ratio| ratio.to_string())
        .y_labels(rows.len())
        .y_label_formatter(&row_name)
        .max_light_lines(1)
        .draw()?;
    for (group, colour) in ratios.chunk_by(|a, b| a.group == b.group).zip(COLOURS.iter().cycle()) {
        let dot = |it: &Ratio| {
            let row = rows.iter().position(|&name| name == it.workload)?;
            Some(Circle::new((it.ratio, SegmentValue::CenterOf(row)), 5, colour.mix(0.85).filled()))
        };
        chart
            .draw_series(group.iter().filter_map(dot))?
            .label(group[0].group)
            .legend(|at| Circle::new(at, 5, colour.filled()));
    }
    let mut legend = chart.configure_series_labels();
    legend
        .position(SeriesLabelPosition::LowerRight)
        .label_font(("sans-serif", 15))
        .background_style(WHITE)
        .border_style(BLACK.mix(0.3))
        .draw()?;
    Ok(area.present()?)
}
