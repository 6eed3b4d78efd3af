//! A cluster as diagnostics and code actions.

use tornado_base::{Action, Finding, Reach, RelPath, Related, Severity};
use tornado_workspace::action;
use tornado_workspace::command::Open;
use tornado_workspace::metric::{Builtin, draft_action};

use crate::commands::moving::Move;
use crate::commands::preview::Preview;
use crate::commands::silence::{Accept, Dismiss};
use crate::rules::{Cluster, Detection, Level};

/// Every member's diagnostic lists the others, so a huge cluster would cost its size squared.
const MOST_RELATED: usize = 30;
/// More would bury the other actions; the preview links to every member.
const MOST_JUMPS: usize = 4;
/// The usual reasons to dismiss a cluster.
pub const STOCK_REASONS: [&str; 3] =
    ["the prefix is a convention", "the files are unrelated", "a move is not worth it"];

/// The finding itself, on the folder.
pub fn on_place(found: &Detection) -> Finding {
    placer(found)(found.cluster.place())
}

/// [`on_place`], and its echo on each member, since no editor can open a folder's diagnostic.
pub(super) fn with_echoes(found: &Detection) -> Vec<Finding> {
    let (cluster, placed) = (&found.cluster, placer(found));
    let finding = placed(cluster.place());
    let echo = |(at, member): (usize, &RelPath)| Finding {
        severity: finding.severity.max(Severity::Information),
        reach: match (at, cluster.level()) {
            (0, Level::Strong) => Reach::Editor,
            _ => Reach::WhileOpen,
        },
        ..placed(member)
    };
    let members = cluster.members.iter().filter(|member| **member != finding.path);
    let mut findings: Vec<Finding> = members.enumerate().map(echo).collect();
    let reach = if found.is_pressing() { Reach::Everywhere } else { Reach::Editor };
    findings.push(Finding { reach, ..finding });
    findings
}

/// Gives the finding at any path. What is the same at each is made once.
fn placer(found: &Detection) -> impl Fn(&RelPath) -> Finding {
    let (cluster, message) = (&found.cluster, found.message());
    let leading: Vec<_> = [preview(cluster)].into_iter().chain(move_into_folder(cluster)).collect();
    let jumps: Vec<_> = cluster.members.iter().take(MOST_JUMPS + 1).map(jump).collect();
    let mut closing = silencers(cluster).to_vec();
    closing.push(draft_action(Builtin::Clusters, &cluster.folder));
    let relation = format!("in the cluster \"{}\"", cluster.prefix);
    let subject = format!("{} {}", cluster.language.title(), cluster.first_word);
    move |path| {
        let related = |member: &RelPath| Related {
            path: member.clone(),
            message: relation.clone(),
            span: None,
        };
        let others = cluster.members.iter().filter(|member| *member != path);
        let jumps = cluster.members.iter().zip(&jumps).filter(|(member, _)| *member != path);
        let jumps = jumps.take(MOST_JUMPS).map(|(_, jump)| jump);
        Finding {
            related: others.take(MOST_RELATED).map(related).collect(),
            actions: leading.iter().chain(jumps).chain(&closing).cloned().collect(),
            subject: subject.clone(),
            ..Finding::new(cluster.pattern.diagnostic(), path.clone(), &message)
                .graded(found.severity())
        }
    }
}

fn jump(member: &RelPath) -> Action {
    let title = format!("Go to {}", String::from_utf8_lossy(member.name()));
    action!(title, Open { path: member })
}

pub(super) fn preview(Cluster { folder, prefix, .. }: &Cluster) -> Action {
    let title = format!("Preview the folder that \"{prefix}\" would become");
    action!(title, Preview { folder: folder, prefix: prefix })
}

/// None if every file would stay as it is.
pub(super) fn move_into_folder(cluster: &Cluster) -> Option<Action> {
    let Cluster { folder, prefix, .. } = cluster;
    let title = match cluster.new_folder() {
        same if same == *folder => {
            cluster.shorter_name()?;
            format!("Drop \"{prefix}\" from the names of these files…")
        }
        new_folder => format!("Move into a folder: {new_folder}/…"),
    };
    Some(action!(title, Move { folder: folder, prefix: prefix }))
}

pub(super) fn silencers(Cluster { folder, prefix, .. }: &Cluster) -> [Action; 4] {
    let because = |reason: &str| {
        let title = format!("Dismiss \"{prefix}\" here: {reason}");
        action!(title, Dismiss { folder: folder, prefix: prefix, reason: reason })
    };
    let title = format!("Dismiss this cluster (\"{prefix}\")");
    let place = if folder.is_root() { "the root folder" } else { &format!("the folder {folder}") };
    let this_one = action!(title, Dismiss { folder: folder, prefix: prefix });
    [
        Action { shortcuts: STOCK_REASONS.map(because).into(), ..this_one },
        action!(format!("Dismiss the prefix \"{prefix}\" everywhere"), Dismiss { prefix: prefix }),
        action!(format!("Dismiss every cluster in {place}"), Dismiss { folder: folder }),
        accept_all(),
    ]
}

pub(super) fn accept_all() -> Action {
    action!("Accept all of today's clusters", Accept)
}
