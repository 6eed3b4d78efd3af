//! What an edit, a commit or a rewrite does to clean reviews.

use super::*;

#[test]
fn a_change_takes_silence_back_in_proportion_committed_or_not() {
    let project = project();
    release(&project, "src/ingest");
    project.edit(["src/mail/send.rs"]);
    assert_eq!(standing(&project, "ingest"), "released 9/9");
    project.edit([INGEST[0]]);
    assert_eq!(standing(&project, "ingest"), "reopened 6/9");
    project.commit("Grow", &["src/ingest/new.rs"]);
    assert_eq!(standing(&project, "ingest"), "reopened 4/9");
    project.git("rm -rq src/ingest");
    assert_eq!(standing(&project, "src/ingest"), "gone 0/9");
}

#[test]
fn committing_or_touching_a_large_or_an_lfs_file_reopens_nothing() {
    let project = project();
    let clean = r#"f=$(mktemp); cat >"$f"; printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize %d\n' "$(shasum -a 256 <"$f" | cut -c-64)" "$(wc -c <"$f")"; rm "$f""#;
    project.write(".git/lfs-clean", clean).git("config filter.lfs.clean 'sh .git/lfs-clean'");
    project.write(".gitattributes", "*.psd filter=lfs -text\n");
    project.write("data/art.psd", "layers").write("data/zeros.bin", vec![0; 33 << 20]);
    probe(&project, "data --lens drift");
    project.commit("Add data", &[]);
    assert!(project.git("show HEAD:data/art.psd").ends_with("size 6"));
    assert_eq!(standing(&project, "data"), "hunting 1/9");
    project.shell("touch -t 202001010000 data/*").exits(0);
    assert_eq!(standing(&project, "data"), "hunting 1/9");
    project.write("data/art.psd", "Layers");
    assert_eq!(standing(&project, "data"), "hunting 0/9");
}

#[test]
fn a_tracked_file_belongs_to_its_area_even_if_it_is_ignored() {
    let project = project();
    project.write(".gitignore", "dedup.rs\n");
    release(&project, "src/ingest");
    project.edit([INGEST[0]]);
    assert_eq!(standing(&project, "ingest"), "reopened 6/9");
}

#[test]
fn committing_and_rewriting_the_same_content_loses_nothing() {
    let project = project();
    project.write(".gitattributes", "*.rs text\n").write("src/ingest/new.rs", "one\r\ntwo\r\n");
    project.edit([INGEST[0]]);
    release(&project, ".");
    project.git("checkout -q --orphan squashed");
    project.commit("Squash", &[]);
    project
        .shell(
            "git branch -D main && git reflog expire --expire=now --all && git gc -q --prune=now",
        )
        .exits(0);
    assert_eq!(standing(&project, "."), "released 9/9");
}

#[test]
fn committing_a_file_that_git_keeps_with_crlf_loses_nothing() {
    for setting in ["git config core.autocrlf true", "echo '* text=auto' > .git/info/attributes"] {
        let project = project();
        project.write("old/a.rs", "one\r\n").commit("From long ago", &[]);
        project.shell(setting).exits(0);
        release(project.write("old/a.rs", "one\r\ntwo\r\n"), "old");
        project.commit("Edit", &[]);
        assert_eq!(standing(&project, "old"), "released 9/9");
    }
}

#[test]
fn another_tools_probe_counts_by_its_commit_or_not_at_all() {
    let project = project();
    let first = project.git("rev-parse --short HEAD");
    let second = project.commit("Change", &[INGEST[0]]);
    let lines = [(&*first, 3), (&*second, 3), ("0123abc", 2)].map(|(head, times)| {
        let line = json!({"ts": null, "area": "ingest", "lens": "drift", "finds": 0, "issues": [], "head": head});
        format!("{line}\n").repeat(times)
    });
    project.write(".forward/hunt.jsonl", lines.concat());
    assert_eq!(standing(&project, "ingest"), "hunting 5/9");
    project.edit([INGEST[1]]);
    assert_eq!(standing(&project, "ingest"), "hunting 3/9");
    assert_eq!(area(&project, "ingest")["commit_gone"], 2);
}

#[test]
fn an_area_of_a_thousand_images_has_short_lines_and_an_exact_share() {
    let project = project();
    let files: Vec<_> = (0..1000).map(|number| format!("big/{number}.png")).collect();
    project.edit(&files).commit("Add", &[]);
    probe(&project, "big --lens drift");
    let line = project.read(".forward/hunt.jsonl");
    assert!(line.len() < 1400, "{}", line.len());
    let anonymous = line.replace("\"id\":", "\"was\":");
    project.write(".forward/hunt.jsonl", anonymous.repeat(1000));
    project.edit(&files[..123]);
    assert_eq!(area(&project, "big")["silence"], 877);
}
