//! What makes a tornado misleading, though it can be computed.

use std::collections::HashSet;

use tornado_base::text;

use crate::diagnostics;
use crate::rules::problem::Problems;
use crate::rules::{Driver, Inside, Tornado};

/// Percentages this close, as a part of the first, are the same one rounded differently.
const SAME_PERCENTAGE: f64 = 0.05;

pub(crate) fn check(tornado: &Tornado, problems: &mut Problems) {
    let model = &tornado.model;
    if let Some(part) = uniform_part(&model.drivers) {
        let message = format!(
            "every range is the same ±{}% of its base, so the ranking shows the formula's shape and not what you know. \
             Use a low and a high that you can defend",
            (part * 1000.0).round() / 10.0
        );
        problems.warn(diagnostics::UNIFORM, &model.drivers[0].places.low, message);
    }
    for bar in &tornado.bars {
        let drivers = tornado.drivers_of(bar);
        if let Some(Inside { lowest, highest, has_gap }) = bar.non_monotonic {
            let [lowest, highest, low, high] = [lowest, highest, bar.output_low, bar.output_high]
                .map(|value| tornado.figure(value));
            let gap = if has_gap { " and is undefined somewhere" } else { "" };
            let message = format!(
                "{} turns around within the range of {}: its ends give {low} and {high}, but between them it spans \
                 {lowest} to {highest}{gap}. The bar can understate the swing, so split the range where it turns",
                model.output, bar.name
            );
            problems.warn(diagnostics::NON_MONOTONIC, &drivers[0].places.name, message);
        }
        if let [Driver { name, group: Some(group), places, .. }] = drivers[..] {
            let message = format!(
                "{name} is alone in the group {group}. Add what moves with it, or check the spelling"
            );
            problems.warn(diagnostics::UNUSED, &places.name, message);
            let others = model.drivers.iter().filter(|other| other.name != *name);
            let known = others.flat_map(|other| other.group.iter().chain([&other.name]));
            if let (Some(near), Some(place)) =
                (text::meant(group, known.map(|it| &**it)), &places.group)
            {
                problems.mend(place, group, near);
            }
        }
    }
    let used: HashSet<_> = model.formula.drivers_within(&(0..usize::MAX)).collect();
    for (_, driver) in model.drivers.iter().enumerate().filter(|(number, _)| !used.contains(number))
    {
        let message =
            format!("the formula does not use {}. Add it there, or remove the driver", driver.name);
        problems.warn(diagnostics::UNUSED, &driver.places.name, message);
    }
}

/// The part of its base by which every driver that moves at all moves, either way.
fn uniform_part(drivers: &[Driver]) -> Option<f64> {
    let moving = drivers.iter().filter(|driver| driver.low < driver.high);
    let parts: Vec<_> = moving
        .flat_map(|driver| {
            [driver.base - driver.low, driver.high - driver.base].map(|way| way / driver.base.abs())
        })
        .collect();
    let first = *parts.first().filter(|first| parts.len() > 2 && first.is_finite())?;
    parts.iter().all(|part| (part - first).abs() <= SAME_PERCENTAGE * first).then_some(first)
}
