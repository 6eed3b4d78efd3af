//! Setting up coding agents, and which commands they are offered. tests/agents/mcp calls those.

use serde_json::{Value, json};
use tornado_overview::FEATURES;
use tornado_testkit::{Project, checkout};
use tornado_workspace::Effect;

fn json_in(project: &Project, file: &str) -> Value {
    serde_json::from_str(&project.read(file)).unwrap()
}

#[test]
fn the_tools_are_few_and_in_the_manual_and_take_only_arguments_that_exist() {
    let manual = std::fs::read_to_string(checkout("docs/agents.md")).unwrap();
    let tools: Vec<_> = FEATURES.commands().filter_map(|it| Some((it, it.tool?))).collect();
    assert!((1..=12).contains(&tools.len()));
    for (entry, tool) in tools {
        assert_ne!(entry.effect, Effect::Writes, "{} could write anywhere", tool.name);
        assert!(manual.contains(&format!("| `{}` | `{}` |", tool.name, entry.words)), "{tool:?}");
        let fields = entry.fields();
        let is_offered = |name: &str| tool.arguments.contains(&name);
        assert_eq!(fields.iter().filter(|it| is_offered(&it.name)).count(), tool.arguments.len());
        assert!(fields.iter().all(|it| !it.required || is_offered(&it.name)), "{tool:?}");
    }
}

#[test]
fn each_agent_gets_its_own_files_at_the_root_and_print_writes_none() {
    let project = Project::with_git();
    project.commit("Start", &["src/main.rs"]);
    for agent in ["claude", "codex", "cursor"] {
        project.tornado(&format!("setup {agent} --print")).exits(0).says("tornado stop-hook");
    }
    assert_eq!(project.git("status --porcelain").trim(), "");
    for agent in ["claude", "codex", "cursor"] {
        project.tornado(&format!("-C src setup {agent}")).exits(0).says("Added tornado to");
        project.tornado(&format!("setup {agent}")).exits(0).says("already have tornado");
    }
    let server = |args: Value| json!({"mcpServers": {"tornado": {"type": "stdio", "command": "tornado", "args": args}}});
    assert_eq!(json_in(&project, ".mcp.json"), server(json!(["mcp"])));
    assert_eq!(
        json_in(&project, ".cursor/mcp.json"),
        server(json!(["mcp", "-C", "${workspaceFolder}"]))
    );
    assert!(project.read(".codex/config.toml").starts_with("[mcp_servers.tornado]\ncommand = "));
    let hook = json!({"type": "command", "command": "tornado stop-hook || exit 1"});
    for file in [".claude/settings.json", ".codex/hooks.json"] {
        assert_eq!(json_in(&project, file), json!({"hooks": {"Stop": [{"hooks": [hook]}]}}));
    }
    assert_eq!(
        json_in(&project, ".cursor/hooks.json"),
        json!({"version": 1, "hooks": {"stop": [{"command": "tornado stop-hook"}]}})
    );
}

#[test]
fn what_is_there_is_kept_to_the_byte() {
    let cases = [
        (
            "claude",
            ".mcp.json",
            "{\r\n\t\"mcpServers\": {\r\n\t\t\"db\": {\"n\": 1.50}\r\n\t}\r\n}",
        ),
        ("claude", ".claude/settings.json", r#"{"z": 1, "hooks": {"Stop": [{"hooks": []}]}}"#),
        ("cursor", ".cursor/hooks.json", "// Ours\n{\n  \"version\": 1, // why\n}\n"),
        ("cursor", ".cursor/mcp.json", "// Nothing yet\n"),
        (
            "codex",
            ".codex/config.toml",
            "# Ours\r\nmodel = 'x'\r\n[mcp_servers.db]\r\nurl = 'y'\r\n",
        ),
        ("codex", ".codex/config.toml", "mcp_servers = { db = { command = 'db' } }\n"),
        ("codex", ".codex/config.toml", "mcp_servers.db.command = 'db'\nmodel = 'x'\n"),
    ];
    for (agent, file, before) in cases {
        let project = Project::without_git();
        project.write(file, before).tornado(&format!("setup {agent}")).exits(0);
        let after = project.read(file);
        let mut rest = after.chars();
        assert!(before.chars().all(|old| rest.any(|new| new == old)), "{after}");
        assert!(after.contains("\"tornado"), "{after}");
        project.tornado(&format!("setup {agent}")).exits(0).says("already have tornado");
    }
}

#[test]
fn an_entry_that_the_user_has_changed_is_left_alone() {
    let project = Project::without_git();
    project.write(".mcp.json", r#"{"mcpServers": {"tornado": {"command": "/opt/tornado"}}}"#);
    let hooks = json!({"hooks": {"Stop": [{"hooks": [{"command": "/opt/tornado stop-hook"}]}]}});
    project.write(".claude/settings.json", hooks.to_string());
    project.tornado("setup claude").exits(0).says("already have tornado");
}

#[test]
fn a_file_that_cannot_be_merged_stops_every_write() {
    let twice = r#"{"hooks": {}, "hooks": {}}"#;
    for broken in ["{", "[]", r#"{"hooks": []}"#, r#"{"hooks": {"Stop": 1}}"#, "{a: 1}", twice] {
        let project = Project::without_git();
        let run = project.write(".claude/settings.json", broken).tornado("setup claude").exits(2);
        assert!(run.stderr.contains(".claude/settings.json: "), "{}", run.stderr);
        assert_eq!(project.read(".claude/settings.json"), broken);
        assert!(!project.path(".mcp.json").exists());
    }
}

#[cfg(unix)]
#[test]
fn a_link_in_the_project_does_not_lead_a_write_outside() {
    let project = Project::without_git();
    let run = project.shell("mkdir ../other && ln -s ../other .cursor && tornado setup cursor");
    assert!(run.exits(2).stderr.contains("symbolic link"));
    assert_eq!(project.path("../other").read_dir().unwrap().count(), 0);
}
