//! All that the server remembers, and which project a file belongs to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use dashmap::{DashMap, DashSet};
use lsp_types::{Diagnostic, Url};
use tokio::sync::{Mutex, Notify, watch};
use tornado_base::RelPath;
use tornado_workspace::{
    Arguments, Document, Entry, Features, Place, Repo, Snapshot, find_root, outside, real_path,
};
use tower_lsp::Client;

use crate::call::Call;
use crate::documents::{OpenDocument, file_of, path_of};
use crate::editor::{Abilities, Settings};
use crate::progress::Reporter;
use crate::projects::Project;

pub(crate) struct State {
    pub client: Client,
    pub features: Features,
    pub abilities: OnceLock<Abilities>,
    pub is_trusted: OnceLock<bool>,
    pub is_initialized: watch::Sender<bool>,
    pub settings: watch::Sender<Settings>,
    /// By root.
    pub projects: DashMap<PathBuf, Arc<Project>>,
    /// The editor's workspace folders, as it spells them.
    pub named_folders: DashSet<PathBuf>,
    /// Those of them that have a project, each with its root.
    pub folders: DashMap<PathBuf, PathBuf>,
    /// By the editor's own path.
    pub documents: DashMap<PathBuf, OpenDocument>,
    /// Files whose diagnostics the editor may have thrown away.
    pub forgotten: DashSet<PathBuf>,
    /// Where the user last did something.
    pub last_place: watch::Sender<Option<Place>>,
    /// Signalled when what the editor should show may have changed.
    pub outdated: Arc<Notify>,
    pub sent: Mutex<Sent>,
    /// Commands that stopped at a question, by the token of the page that asks it.
    pub awaiting_confirmation: DashMap<String, Call>,
    /// What the last command offered to do next.
    pub next_steps: watch::Sender<crate::steps::NextSteps>,
    /// What made each page, where that only reads and so may run again.
    pub page_sources: DashMap<PathBuf, (&'static Entry, Arguments)>,
}

pub(crate) type Diagnostics = BTreeMap<PathBuf, (Url, Vec<Diagnostic>)>;

/// What the editor was last told.
#[derive(Default)]
pub(crate) struct Sent {
    pub diagnostics: Diagnostics,
    pub lens_titles: BTreeMap<PathBuf, Vec<String>>,
    pub overview: serde_json::Value,
}

/// A file with its project and its text.
pub(crate) struct Located {
    pub project: Arc<Project>,
    pub file: PathBuf,
    pub text: Arc<String>,
}

impl Located {
    pub fn document(&self, cursor: Option<u32>) -> Document<'_> {
        let text = self.text.strip_prefix('\u{feff}').unwrap_or(&self.text);
        Document {
            file: &self.file,
            path: RelPath::within(&self.project.root, &self.file),
            text,
            cursor,
        }
    }
}

impl State {
    pub fn new(client: Client, features: Features) -> Self {
        Self {
            client,
            features,
            abilities: OnceLock::new(),
            is_trusted: OnceLock::new(),
            is_initialized: watch::Sender::default(),
            settings: watch::Sender::default(),
            projects: DashMap::new(),
            named_folders: DashSet::new(),
            folders: DashMap::new(),
            documents: DashMap::new(),
            forgotten: DashSet::new(),
            last_place: watch::Sender::default(),
            outdated: Arc::default(),
            sent: Mutex::default(),
            awaiting_confirmation: DashMap::new(),
            next_steps: Default::default(),
            page_sources: DashMap::new(),
        }
    }

    pub fn abilities(&self) -> Abilities {
        self.abilities.get().copied().unwrap_or_default()
    }

    pub fn progress(&self) -> Reporter {
        Reporter { client: self.client.clone(), is_wanted: self.abilities().progress }
    }

    pub fn change_folders(self: &Arc<Self>, removed: &[Url], added: &[Url]) {
        for folder in removed.iter().filter_map(path_of) {
            self.named_folders.remove(&folder);
        }
        for folder in added.iter().filter_map(path_of) {
            self.named_folders.insert(folder);
        }
        self.find_projects();
        self.stop_unused_projects();
    }

    /// Gives each workspace folder its project. That can change, as repositories come and go.
    pub fn find_projects(self: &Arc<Self>) {
        self.projects.retain(|root, _| find_root(root).ok().is_none_or(|now| now == *root));
        // Editors fall back on these when they find no project.
        let is_project = |root: &PathBuf| root.parent().is_some() && !is_home(root);
        let mut found = Vec::new();
        for shown in self.named_folders.iter() {
            if let Some(root) = find_root(&shown).ok().filter(is_project) {
                self.project_at(root.clone(), &shown);
                found.push(real_path(&shown));
                self.folders.insert(real_path(&shown), root);
            }
        }
        self.folders.retain(|folder, _| found.contains(folder));
    }

    /// Starts the project that an opened file belongs to, if no workspace folder has brought it:
    /// a nested repository's, or a lone file's. A lone file outside git starts nothing.
    pub fn adopt(self: &Arc<Self>, file: &Path, uri: &Url) {
        let in_folder = self.folders.iter().any(|folder| file.starts_with(folder.key()));
        let own_repository = || Repo::root_above(file.parent()?).filter(|root| !is_home(root));
        let root = outside::project_of(file)
            .or_else(|| (in_folder || self.folders.is_empty()).then(own_repository).flatten());
        if let Some((root, shown)) = root.zip(uri.to_file_path().ok()) {
            self.project_at(root, &shown);
        }
    }

    pub fn project_at(self: &Arc<Self>, root: PathBuf, shown: &Path) -> Arc<Project> {
        let start = || {
            let outdated = self.outdated.clone();
            let project =
                Project::start(Snapshot::new(root.clone(), self.features), shown, move || {
                    outdated.notify_one()
                });
            let (progress, mut is_initialized) = (self.progress(), self.is_initialized.subscribe());
            let (doing, is_busy) = (format!("reading {}", project.name()), project.is_busy.clone());
            tokio::spawn(async move {
                _ = is_initialized.wait_for(|is_initialized| *is_initialized).await;
                progress.follow(doing, is_busy).await;
            });
            Arc::new(project)
        };
        self.projects.entry(root.clone()).or_insert_with(start).clone()
    }

    pub fn stop_unused_projects(&self) {
        let mut used: Vec<_> = self.folders.iter().map(|folder| folder.value().clone()).collect();
        used.extend(
            self.documents
                .iter()
                .filter_map(|document| Some(self.project_of(&document.file)?.root.clone())),
        );
        self.projects.retain(|root, _| used.contains(root));
        self.awaiting_confirmation.retain(|_, call| used.contains(&call.project.root));
        self.outdated.notify_one();
    }

    /// The innermost project that holds `file`, or the one that it is kept for.
    pub fn project_of(&self, file: &Path) -> Option<Arc<Project>> {
        let at = |root: &Path| self.projects.get(root).map(|project| project.clone());
        file.ancestors().find_map(at).or_else(|| at(&real_path(&outside::project_of(file)?)))
    }

    /// Notes where the user is, for an editor that cannot be asked.
    pub fn note_place(&self, file: &Path, line: u32) {
        self.last_place.send_replace(Some(Place { file: file.into(), line }));
    }

    /// In order of root.
    pub fn all_projects(&self) -> Vec<Arc<Project>> {
        let mut projects: Vec<_> = self.projects.iter().map(|project| project.clone()).collect();
        projects.sort_by(|one, other| one.root.cmp(&other.root));
        projects
    }

    /// None for what is no project's file, git's own files among them.
    pub fn locate(&self, uri: &Url) -> Option<Located> {
        let file = file_of(uri)?;
        let project = self.project_of(&file)?;
        if file
            .strip_prefix(&project.root)
            .is_ok_and(|inside| inside.as_os_str().is_empty() || inside.starts_with(".git"))
        {
            return None;
        }
        let text = self
            .documents
            .get(&path_of(uri)?)
            .map(|document| document.text.clone())
            .unwrap_or_default();
        Some(Located { project, file, text })
    }
}

fn is_home(root: &Path) -> bool {
    std::env::home_dir().is_some_and(|home| real_path(&home) == root)
}
