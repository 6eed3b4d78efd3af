//! An editor as the server sees one.

use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use url::Url;

use crate::wire::TIMEOUT;
use crate::{Project, Wire, binary};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Abilities {
    /// Lenses, dialogs and tornado's prompts, as VS Code and Neovim have with their plugins.
    Plugin,
    /// None of those, like Helix.
    Bare,
}

/// Paths are relative to the project's root, which is `.`, or absolute.
pub struct Editor {
    pub wire: Wire,
    root: PathBuf,
    abilities: Abilities,
    requests: u64,
    diagnostics: BTreeMap<PathBuf, Vec<Value>>,
    /// The server's capabilities.
    pub offered: Value,
    /// Every notification and request that the server has sent.
    pub received: Vec<Value>,
    /// What the user will answer to the next prompts and dialogs. Each answer is typed as it is, or
    /// picks the first option that contains it. With none left, the user gives up.
    pub answers: VecDeque<String>,
    /// How many lenses, actions and buttons have been clicked.
    pub commands_run: usize,
    /// A path, and a line from zero.
    pub cursor: Option<(String, u32)>,
    /// How many files of a workspace edit it renames before it fails.
    pub renames_allowed: usize,
}

impl Editor {
    pub fn start(project: &Project) -> Self {
        Self::start_with(project, Abilities::Plugin, json!({}))
    }

    /// The keys of `overrides` replace those of the `initialize` request.
    pub fn start_with(project: &Project, abilities: Abilities, overrides: Value) -> Self {
        Self::attach(
            Wire::spawn(&mut project.command(binary())),
            project.root.clone(),
            abilities,
            overrides,
        )
    }

    pub fn attach(wire: Wire, root: PathBuf, abilities: Abilities, overrides: Value) -> Self {
        let mut editor = Self::before_initialized(wire, root, abilities, overrides);
        editor.notify("initialized", json!({}));
        editor
    }

    /// The server answers requests, and publishes nothing until it is sent `initialized`.
    pub fn before_initialized(
        wire: Wire,
        root: PathBuf,
        abilities: Abilities,
        overrides: Value,
    ) -> Self {
        let (diagnostics, received, answers) = Default::default();
        let mut editor = Self {
            wire,
            root,
            abilities,
            requests: 0,
            diagnostics,
            offered: Value::Null,
            received,
            answers,
            commands_run: 0,
            cursor: None,
            renames_allowed: usize::MAX,
        };
        let mut capabilities = json!({"textDocument": {
            "hover": {"contentFormat": ["markdown"]},
            "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}},
        }});
        if abilities == Abilities::Plugin {
            capabilities["textDocument"]["codeLens"] = json!({});
            capabilities["textDocument"]["publishDiagnostics"] =
                json!({"relatedInformation": true});
            capabilities["workspace"] = json!({"codeLens": {"refreshSupport": true}});
            capabilities["window"] =
                json!({"workDoneProgress": true, "showDocument": {"support": true}});
            capabilities["experimental"] = json!({"tornado": {}});
        }
        capabilities["workspace"]["applyEdit"] = true.into();
        capabilities["workspace"]["workspaceEdit"] = json!({"resourceOperations": ["rename"]});
        let mut request = json!({
            "capabilities": capabilities,
            "clientInfo": {"name": if abilities == Abilities::Bare { "helix" } else { "tests" }},
            "workspaceFolders": [{"uri": editor.uri("."), "name": "project"}],
        });
        request.as_object_mut().unwrap().extend(overrides.as_object().unwrap().clone());
        editor.offered = editor.request("initialize", request).unwrap()["capabilities"].take();
        editor
    }

    fn file(&self, path: &str) -> PathBuf {
        self.root.join(path).components().collect()
    }

    pub fn uri(&self, path: &str) -> String {
        Url::from_file_path(self.file(path)).unwrap().into()
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.wire.send(json!({"method": method, "params": params}));
    }

    /// The result, or the error's message.
    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, String> {
        self.requests += 1;
        let id = self.requests;
        self.wire.send(json!({"id": id, "method": method, "params": params}));
        loop {
            let mut message = self.wire.receive();
            if message.get("method").is_some() {
                self.take_in(message);
            } else if message["id"] == id {
                return message["error"]["message"]
                    .as_str()
                    .map(String::from)
                    .map_or_else(|| Ok(message["result"].take()), Err);
            }
        }
    }

    fn take_in(&mut self, message: Value) {
        let (method, params) = (message["method"].as_str().unwrap(), &message["params"]);
        if method == "textDocument/publishDiagnostics" {
            self.diagnostics
                .insert(file_of(&params["uri"]), params["diagnostics"].as_array().unwrap().clone());
            self.diagnostics.retain(|_, diagnostics| !diagnostics.is_empty());
        }
        if let Some(id) = message.get("id") {
            let response = match method {
                "window/showDocument" => json!({"id": id, "result": {"success": true}}),
                "workspace/applyEdit" => json!({"id": id, "result": self.rename(&params["edit"])}),
                _ if self.abilities == Abilities::Bare => {
                    json!({"id": id, "error": {"code": -32601, "message": "no such method"}})
                }
                "tornado/prompt" => {
                    json!({"id": id, "result": self.answer(&params["choices"], "value")})
                }
                "window/showMessageRequest" => {
                    json!({"id": id, "result": self.answer(&params["actions"], "title").map(|title| json!({"title": title}))})
                }
                "tornado/cursor" => {
                    json!({"id": id, "result": self.cursor.as_ref().map(|(path, line)| json!({"uri": self.uri(path), "line": line}))})
                }
                _ => json!({"id": id, "result": null}),
            };
            self.wire.send(response);
        }
        self.received.push(message);
    }

    /// Like Helix, it makes no folder.
    fn rename(&self, edit: &Value) -> Value {
        let changes = edit["documentChanges"].as_array().unwrap().iter();
        for (done, change) in changes.filter(|change| change["kind"] == "rename").enumerate() {
            if done == self.renames_allowed {
                return json!({"applied": false, "failureReason": "the disk is full"});
            }
            std::fs::rename(file_of(&change["oldUri"]), file_of(&change["newUri"])).unwrap();
        }
        json!({"applied": true})
    }

    fn answer(&mut self, options: &Value, key: &str) -> Option<String> {
        let answer = self.answers.pop_front()?;
        let mut options =
            options.as_array().unwrap().iter().map(|option| option[key].as_str().unwrap());
        Some(
            options
                .find(|option| !answer.is_empty() && option.contains(&answer))
                .unwrap_or(&answer)
                .into(),
        )
    }

    /// Takes in whatever the server says until it has been silent for `time`.
    pub fn listen(&mut self, time: Duration) {
        while let Some(message) = self.wire.receive_within(time) {
            self.take_in(message);
        }
    }

    /// Listens until `check` holds, which is how to wait for the server to notice something.
    #[track_caller]
    pub fn until(&mut self, what: &str, mut check: impl FnMut(&mut Self) -> bool) {
        let started = Instant::now();
        while !check(self) {
            assert!(
                started.elapsed() < TIMEOUT,
                "never saw {what}; the diagnostics are {:#?}",
                self.diagnostics
            );
            if let Some(message) = self.wire.receive_within(Duration::from_millis(20)) {
                self.take_in(message);
            }
        }
    }

    /// Opens a file with the text that it has on disk.
    pub fn open(&mut self, path: &str) {
        let text = std::fs::read_to_string(self.file(path)).unwrap_or_default();
        self.notify("textDocument/didOpen", json!({"textDocument": {"uri": self.uri(path), "languageId": "", "version": 1, "text": text}}));
    }

    /// Replaces an open file's text, without saving.
    pub fn type_text(&mut self, path: &str, text: &str) {
        self.notify("textDocument/didChange", json!({"textDocument": {"uri": self.uri(path), "version": 2}, "contentChanges": [{"text": text}]}));
    }

    pub fn close(&mut self, path: &str) {
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(path)}}));
    }

    /// All that is published now.
    pub fn all_diagnostics(&self) -> &BTreeMap<PathBuf, Vec<Value>> {
        &self.diagnostics
    }

    pub fn diagnostic(&self, path: &str, code: &str) -> Option<Value> {
        self.diagnostics
            .get(&self.file(path))?
            .iter()
            .find(|diagnostic| diagnostic["code"] == code)
            .cloned()
    }

    #[track_caller]
    pub fn await_diagnostic(&mut self, path: &str, code: &str) -> Value {
        self.until(&format!("{code} on {path}"), |editor| editor.diagnostic(path, code).is_some());
        self.diagnostic(path, code).unwrap()
    }

    #[track_caller]
    pub fn await_no_diagnostic(&mut self, path: &str, code: &str) {
        self.until(&format!("{code} leave {path}"), |editor| {
            editor.diagnostic(path, code).is_none()
        });
    }

    /// The commands of a file's lenses.
    pub fn lenses(&mut self, path: &str) -> Vec<Value> {
        let lenses = self
            .request("textDocument/codeLens", json!({"textDocument": {"uri": self.uri(path)}}))
            .unwrap();
        commands_of(&lenses)
    }

    /// The command of the lens whose title contains `text`, once there is one.
    #[track_caller]
    pub fn await_lens(&mut self, path: &str, text: &str) -> Value {
        let mut found = None;
        self.until(&format!("a lens with {text:?} on {path}"), |editor| {
            found = titled(editor.lenses(path), text);
            found.is_some()
        });
        found.unwrap()
    }

    pub fn hover(&mut self, path: &str, line: u32) -> Option<String> {
        let place = json!({"textDocument": {"uri": self.uri(path)}, "position": {"line": line, "character": 0}});
        self.request("textDocument/hover", place).unwrap()["contents"]["value"]
            .as_str()
            .map(Into::into)
    }

    /// The commands of the code actions on a line.
    pub fn actions(&mut self, path: &str, line: u32) -> Vec<Value> {
        let position = json!({"line": line, "character": 0});
        let request = json!({"textDocument": {"uri": self.uri(path)}, "range": {"start": position, "end": position}, "context": {"diagnostics": []}});
        commands_of(&self.request("textDocument/codeAction", request).unwrap())
    }

    /// Runs the code action whose title contains `text`, or else that entry of the menu.
    #[track_caller]
    pub fn act(&mut self, path: &str, line: u32, text: &str) -> Result<Value, String> {
        let mut actions = self.actions(path, line);
        if titled(actions.clone(), text).is_none()
            && let Some(menu) = titled(actions.clone(), "Tornado…")
        {
            if self.abilities == Abilities::Plugin {
                let asked = self.all("tornado/prompt").len();
                self.answers.push_front(text.into());
                let result = self.click(&menu);
                let offered = self.all("tornado/prompt")[asked]["choices"].to_string();
                assert!(
                    offered.contains(&text.replace('"', "\\\"")),
                    "no {text:?} among {offered}"
                );
                // The menu is not among the command's own questions.
                let prompts = self.received.iter().enumerate();
                let mut prompts = prompts.filter(|(_, it)| it["method"] == "tornado/prompt");
                let (menu, _) = prompts.nth(asked).unwrap();
                self.received.remove(menu);
                return result;
            }
            self.click(&menu).unwrap();
            self.take_message();
            actions = self.actions(path, line);
        }
        self.click(
            &titled(actions.clone(), text)
                .unwrap_or_else(|| panic!("no {text:?} among {actions:#?}")),
        )
    }

    /// Runs a lens's or an action's command.
    pub fn click(&mut self, command: &Value) -> Result<Value, String> {
        self.commands_run += 1;
        self.request(
            "workspace/executeCommand",
            json!({"command": command["command"], "arguments": command["arguments"]}),
        )
    }

    /// `argument` is a JSON object, a command line in a string, or null for none.
    #[track_caller]
    pub fn execute(&mut self, command: &str, argument: impl Into<Value>) -> Result<Value, String> {
        self.request(
            "workspace/executeCommand",
            json!({"command": command, "arguments": [argument.into()]}),
        )
    }

    /// The parameters of each `method` that the server has sent.
    pub fn all(&self, method: &str) -> Vec<&Value> {
        self.received
            .iter()
            .filter(|message| message["method"] == method)
            .map(|message| &message["params"])
            .collect()
    }

    /// Waits for a `method` from the server, and returns the newest. All of them are then forgotten.
    #[track_caller]
    pub fn take(&mut self, method: &str) -> Value {
        self.until(method, |editor| !editor.all(method).is_empty());
        let newest = self.all(method).pop().unwrap().clone();
        self.received.retain(|message| message["method"] != method);
        newest
    }

    /// The message that the server last showed.
    #[track_caller]
    pub fn take_message(&mut self) -> String {
        self.take("window/showMessage")["message"].as_str().unwrap().into()
    }

    /// The absolute path and the text of the file that the server last asked to have opened.
    #[track_caller]
    pub fn take_shown(&mut self) -> (String, String) {
        let file = file_of(&self.take("window/showDocument")["uri"]);
        (file.to_str().unwrap().into(), std::fs::read_to_string(&file).unwrap_or_default())
    }
}

fn file_of(uri: &Value) -> PathBuf {
    Url::parse(uri.as_str().unwrap()).unwrap().to_file_path().unwrap()
}

fn commands_of(items: &Value) -> Vec<Value> {
    items.as_array().into_iter().flatten().map(|item| item["command"].clone()).collect()
}

fn titled(commands: Vec<Value>, text: &str) -> Option<Value> {
    commands.into_iter().find(|command| command["title"].as_str().unwrap().contains(text))
}
