//! The current change's width and size, and what it does to the alarm.

use tornado_base::text::{count, list};
use tornado_base::{Result, SetAside, figure};
use tornado_workspace::{Review, Snapshot};

use crate::diagnostics::WIDE_CHANGE;
use crate::gate::Offences;
use crate::part::{self, Trend};
use crate::rules::{Size, Usual};
use crate::view::{self, words};

pub(crate) fn add(review: &mut Review, snapshot: &Snapshot) -> Result<()> {
    let trend = part::trend(snapshot)?;
    let offences = &snapshot.get::<Offences>()?.0;
    let mut findings = view::findings(snapshot)?;
    findings.retain(|finding| finding.kind == WIDE_CHANGE);
    review.findings.extend(offences.iter().cloned().chain(findings));
    review.summary.extend(measure(snapshot, &trend)?);

    let current = snapshot.current()?;
    let alarms = trend.assessment.alarms.iter();
    let around = alarms.filter(|alarm| current.files.iter().any(|file| alarm.path.contains(file)));
    let places: Vec<_> = around.map(|alarm| words::place(&alarm.path)).collect();
    if offences.is_empty() && !places.is_empty() {
        let places = list(places, 3);
        review.summary.push(format!("The alarm in {places} was on before this change."));
    }
    Ok(())
}

fn measure(snapshot: &Snapshot, trend: &Trend) -> Result<Vec<String>> {
    let (current, edits) = (snapshot.current()?, snapshot.current_edits()?);
    if current.files.is_empty() {
        let files = list(&current.uncounted, 2);
        return Ok(vec![format!("This change edits no source file: it only touches {files}.")]);
    }
    let size = Size::of(edits.iter().map(|(_, edit)| edit));
    let mut touches = format!(
        "This change touches {} and {} (+{} -{})",
        count(current.width(), "source file"),
        lines(size.lines()),
        figure::exact(size.added.into()),
        figure::exact(size.removed.into()),
    );
    if size.unread > 0 {
        touches += &format!(
            ", not counting the lines of {} that cannot be read",
            count(size.unread, "file")
        );
    }
    let landing = &trend.timeline.history().changes[trend.timeline.changes().len()..];
    let steps = landing.iter().filter(|change| change.is_measured()).count();
    if steps > 1 {
        touches += &format!(", and would land as {steps} changes");
    }
    let mut said = vec![touches + "."];

    let Some(standing) = &trend.standing else {
        let reason = landing.iter().find_map(|change| change.set_aside).filter(|_| steps == 0);
        said.extend(reason.map(why_uncounted));
        return Ok(said);
    };
    let usual = Usual::of(&*snapshot.edits()?);
    let files = count(standing.usual as usize, "file");
    said.push(match &usual {
        Some(usual) => {
            format!("A change here usually touches {files} and {}.", lines(usual.lines()))
        }
        None => format!("A change here usually touches {files}."),
    });
    let rank = usual.filter(|_| steps == 1).and_then(|usual| usual.rank_if_large(size));
    if let Some((smaller, all)) = rank {
        let share = if smaller == all { "any".into() } else { format!("{}%", 100 * smaller / all) };
        said.push(format!("This one has more lines than {share} of the last {all}."));
    }
    if standing.is_wide {
        let causes = part::causes::landed(snapshot)?;
        let cause = causes.at(standing.change.moment, trend.timeline.history().changes.len());
        if let Some(cause) = cause.filter(|_| steps == 1) {
            said.push(format!("It looks like a {}, which is why it is wide.", words::cause(cause)));
        }
    }
    Ok(said)
}

fn lines(number: u32) -> String {
    format!("{} line{}", figure::exact(number.into()), if number == 1 { "" } else { "s" })
}

fn why_uncounted(reason: SetAside) -> String {
    let why = match reason {
        SetAside::Dismissed => "someone dismissed it and gave a reason".into(),
        SetAside::Configured => "tornado.toml sets it aside".into(),
        SetAside::BlameIgnored => ".git-blame-ignore-revs lists it".into(),
        kind => format!("changes of its kind ({}) say nothing about the design", kind.describe()),
    };
    format!("It is not counted, because {why}.")
}
