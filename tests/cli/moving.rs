//! Previewing a cluster's move, and making it with the preview's own commands.

use serde_json::{Value, json};
use tornado_testkit::Project;

fn project_of(files: &str) -> Project {
    let project = Project::with_git();
    for file in files.split_whitespace() {
        project.write(file, "");
    }
    project
}

/// `from>to` for each file that is no member.
fn companions(files: &str, folder: &str) -> String {
    let preview = project_of(files).json(&format!("cluster preview {folder} tax"));
    let moves = preview["moves"].as_array().unwrap().iter().filter(|it| it["role"] != "member");
    let pair = |it: &Value| format!("{}>{}", it["from"], it["to"]).replace('"', "");
    moves.map(pair).collect::<Vec<_>>().join(" ")
}

fn lines(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|line| line.as_str().unwrap()).collect()
}

fn places(result: &Value) -> Vec<String> {
    let place = |it: &Value| format!("{}:{}", it["path"].as_str().unwrap(), it["line"]);
    result["references"].as_array().unwrap().iter().map(place).collect()
}

const WEB: &str = "src/shop/tax-a.ts src/shop/tax-b.ts src/shop/tax-c.ts src/shop/cart.ts";

#[test]
fn companions_come_along_from_wherever_the_project_keeps_them() {
    for (others, moved) in [
        (
            "src/shop/tax-a.module.css src/shop/tax-a.stories.tsx src/shop/tax-a.md \
             src/shop/tax-all.test.ts src/shop/taxi.test.ts src/shop/tax-b_test.go",
            "src/shop/tax-a.module.css>src/shop/tax/a.module.css \
             src/shop/tax-a.stories.tsx>src/shop/tax/a.stories.tsx \
             src/shop/tax-all.test.ts>src/shop/tax/all.test.ts",
        ),
        (
            "src/shop/__tests__/tax-a.ts src/shop/__tests__/__snapshots__/tax-a.ts.snap \
             src/shop/__mocks__/tax-b.ts src/shop/__tests__/cart.ts",
            "src/shop/__mocks__/tax-b.ts>src/shop/tax/__mocks__/b.ts \
             src/shop/__tests__/__snapshots__/tax-a.ts.snap>src/shop/tax/__tests__/__snapshots__/a.ts.snap \
             src/shop/__tests__/tax-a.ts>src/shop/tax/__tests__/a.ts",
        ),
        (
            "test/shop/tax-a.spec.ts test/shop/__snapshots__/tax-a.spec.ts.snap test/bank/tax-b.spec.ts",
            "test/shop/__snapshots__/tax-a.spec.ts.snap>test/shop/tax/__snapshots__/a.spec.ts.snap \
             test/shop/tax-a.spec.ts>test/shop/tax/a.spec.ts",
        ),
        (
            "src/shop/ui/x.ts src/shop/__tests__/ui/x.test.ts src/shop/__tests__/tax-a.test.ts",
            "src/shop/__tests__/tax-a.test.ts>src/shop/__tests__/tax/a.test.ts",
        ),
        // This folder of tests is flat by habit.
        ("src/shop/ui/x.ts test/shop/x.test.ts test/shop/tax-a.test.ts", ""),
    ] {
        assert_eq!(companions(&format!("{WEB} {others}"), "src/shop"), moved);
    }
}

#[test]
fn each_language_has_its_own_companions() {
    for (files, folder, moved) in [
        ("s/tax_a.c s/tax_b.c s/tax_c.c s/tax_a.h", "s", "s/tax_a.h>s/tax/a.h"),
        (
            "s/tax_a.go s/tax_b.go s/tax_c.go s/tax_a_test.go s/tax_linux_test.go test/s/tax_b_test.go",
            "s",
            "s/tax_a_test.go>s/tax/a_test.go s/tax_linux_test.go>s/tax/tax_linux_test.go",
        ),
        (
            "shop/tax.py shop/tax_a.py shop/tax_b.py shop/tax_c.py tests/test_tax_a.py tests/test_tax.py",
            "shop",
            "tests/test_tax.py>tests/tax/test_tax.py tests/test_tax_a.py>tests/tax/test_a.py",
        ),
        (
            "src/main/java/s/TaxOne.java src/main/java/s/TaxTwo.java src/main/java/s/TaxSix.java \
             src/test/java/s/TaxOneTest.java",
            "src/main/java/s",
            "src/test/java/s/TaxOneTest.java>src/test/java/s/tax/TaxOneTest.java",
        ),
        ("src/tax_a.rs src/tax_b.rs src/tax_c.rs tests/tax_a_test.rs", "src", ""),
    ] {
        assert_eq!(companions(files, folder), moved);
    }
}

#[test]
fn the_companions_of_other_files_stay() {
    for files in [
        "s/tax_a.py s/tax_b.py s/tax_c.py s/tax_a.c s/tax_a.h s/tax_b.html s/tax_c.test.ts.snap",
        "s/tax_a.c s/tax_b.c s/tax_c.c s/tax_a.pyi s/tax_b.rbs s/tax_c.xaml",
        "s/tax-a.ts s/tax-b.ts s/tax-c.ts s/tax-d.js s/tax-d.test.js s/tax-d.d.ts s/tax-e.html s/tax-e.css",
    ] {
        assert_eq!(companions(files, "s"), "");
    }
}

#[test]
fn a_moved_file_is_unmended_while_it_uses_a_name_that_stays_in_its_old_package() {
    for (extension, staying, broken, mended) in [
        ("java", "", "Cart cart;", "import com.shop.Cart;\nCart cart;"),
        ("go", "type Cart int", "var cart Cart", "var cart shop.Cart"),
    ] {
        let (from, to) = (format!("shop/TaxA.{extension}"), format!("shop/tax/TaxA.{extension}"));
        let project = Project::with_git();
        project.write(&format!("shop/Cart.{extension}"), staying).write(&from, broken);
        project.commit("Start", &[]);
        project.git(&format!("rm -q {from}"));
        project.write(&to, broken);
        let search = format!("cluster leftovers --from {from} --to {to}");
        project.tornado(&search).exits(1).says(broken);
        project.write(&to, mended);
        project.tornado(&search).exits(0);
    }
}

#[test]
fn an_old_path_that_git_never_had_is_an_error() {
    let project = project_of(WEB);
    project.write("src/shop/tax-a.ts", "export const a = 1;\n");
    project.commit("Start", &[]);
    project.git("mv src/shop/tax-a.ts src/shop/a.ts");
    for subject in ["Move", "Later", "Last"] {
        let search = "cluster leftovers --to src/shop/a.ts --from src/shop";
        project.tornado(&format!("{search}/tax-a.ts")).exits(0);
        project.tornado(&format!("{search}/txa-a.ts")).exits(2).says("git knows of no such file");
        project.commit(subject, &["src/shop/cart.ts"]);
    }
}

#[cfg(unix)]
#[test]
fn a_mended_move_leaves_nothing_though_git_never_had_a_member() {
    let project = project_of("shop/__init__.py shop/base.py shop/tax_b.py");
    project.write("shop/tax_a.py", "from . import base\nfrom . import tax_b\n");
    project.commit("Start", &[]);
    project.write("shop/tax_c.py", "from . import tax_b\n");
    let commands = &project.json("cluster preview shop tax")["commands"];
    project.shell(&lines(commands).join(" && ")).exits(0);
    let pairs = ["a", "b", "c"].map(|it| format!("--from shop/tax_{it}.py --to shop/tax/{it}.py"));
    let search = format!("cluster leftovers {}", pairs.join(" "));
    project.tornado(&search).exits(1).says("3 lines in 2 files");
    project.write("shop/tax/a.py", "from .. import base\nfrom . import b\n");
    project.write("shop/tax/c.py", "from . import b as tax_b\n");
    project.tornado(&search).exits(0);
    project.tornado(&search.replace("tax_c", "txa_c")).exits(2).says("git knows of no such file");
}

#[test]
fn a_moved_file_is_unmended_while_its_own_references_are_broken() {
    let tests = "mod tests {\n    use super::*;\n}\n";
    let (rust, mended_rust) =
        (format!("{tests}use super::cart::Cart;"), format!("{tests}use super::super::cart::Cart;"));
    for (stays, extension, original, wrong, mended) in [
        (
            "cart.h",
            "c",
            "#include \"cart.h\"",
            "#include \"../../cart.h\"",
            "#include \"../cart.h\"",
        ),
        ("cart.rs", "rs", &*rust, &*rust, &*mended_rust),
        ("cart.ts", "ts", "import './cart';", "import '../../cart';", "import '../cart';"),
        ("cart.py", "py", "from .cart import a", "from ...cart import a", "from .. import a"),
        // Its old words now lead to the file itself.
        ("a.ts", "ts", "import './a';", "import './b';", "import '../a';"),
    ] {
        let (from, to) = (format!("s/tax_a.{extension}"), format!("s/tax/a.{extension}"));
        let project = project_of(&format!("s/{stays}"));
        project.write(&from, original);
        project.commit("Start", &[]);
        project.git(&format!("rm -q {from}"));
        let search = format!("cluster leftovers --from {from} --to {to}");
        for broken in [original, wrong] {
            project.write(&to, broken);
            project.tornado(&search).exits(1).says("1 line").says(broken.lines().last().unwrap());
            project.commit("Move", &["notes.md"]);
        }
        project.write(&to, mended);
        project.tornado(&search).exits(0);
    }
}

#[cfg(unix)]
#[test]
fn the_preview_gives_the_search_to_run_afterwards() {
    let project = project_of(WEB);
    project.write("src/shop/cart.ts", "import './tax-c';\n");
    let shown = project.tornado("cluster preview src/shop tax").exits(0).stdout;
    let search =
        shown.lines().find_map(|line| line.split_once("left to mend: tornado ")).unwrap().1;
    let commands = &project.json("cluster preview src/shop tax")["commands"];
    project.shell(&lines(commands).join(" && ")).exits(0);
    project.tornado(search).exits(1).says("Still to mend: 1 line in 1 file");

    let search = "cluster leftovers --from src/shop/tax-a.ts --to src/shop";
    project.tornado(&format!("{search}/tax/aa.ts")).exits(2).says("there is no src/shop/tax/aa.ts");
    project.tornado(&format!("{search}/tax")).exits(2).says("src/shop/tax is a folder");
}

#[cfg(unix)]
#[test]
fn the_commands_work_for_any_name_from_any_folder_and_for_files_that_git_lacks() {
    let project = Project::with_git();
    let names = ["a b", "c'$(touch hit)", "d\u{1b}[2J\n%s", "é*"];
    project.edit(names.map(|name| format!("-src/tax-{name}.ts")));
    project.commit("Start", &[]);
    project.edit(["-src/tax-new.ts"]);
    let shown = project.at("-src").tornado("cluster preview . tax").exits(0).stdout;
    let script =
        shown.lines().skip_while(|it| !it.starts_with("cd ")).take_while(|it| !it.is_empty());
    project
        .at("-src")
        .shell(&format!("set -e\n{}", script.collect::<Vec<_>>().join("\n")))
        .exits(0);
    for name in names.iter().chain(&["new"]) {
        assert!(project.path(&format!("-src/tax/{name}.ts")).exists(), "{name}");
    }
    let status = project.git("status --porcelain");
    assert_eq!(status.lines().map(|line| &line[..1]).collect::<String>(), "RRRR?");
}

#[test]
fn the_references_are_listed_before_the_move_and_until_they_are_mended() {
    let project = project_of(WEB);
    project.write("src/shop/cart.ts", "const a = 1;\nimport './tax-a';\n");
    project.write("src/shop/tax-a.ts", "import './cart';\n");
    project.write("notes.txt", b"\xff\xfet\0a\0x\0-\0a\0.\0t\0s\0");
    project.commit("Start", &[]);
    let preview = project.json("cluster preview src/shop tax");
    assert_eq!(places(&preview), ["notes.txt:1", "src/shop/cart.ts:2", "src/shop/tax-a.ts:1"]);
    project.tornado("cluster preview src/shop tax").exits(0).says("affects 3 lines in 3 files");
    project.tornado("cluster move src/shop tax").exits(2).says("only through an editor");
    assert_eq!(project.git("status --porcelain"), "");

    let search = "cluster leftovers --from src/shop/tax-a.ts --to src/shop/tax/a.ts";
    project.tornado(search).exits(1).says("1 file did not move");
    project.shell(&lines(&preview["commands"]).join(" && ")).exits(0);
    let left = project.tornado(&format!("{search} --format json")).exits(1).json();
    assert_eq!(places(&left), ["notes.txt:1", "src/shop/cart.ts:2", "src/shop/tax/a.ts:1"]);
    project.write("notes.txt", "").write("src/shop/cart.ts", "import './tax/a';\n");
    project.write("src/shop/tax/a.ts", "import '../cart';\n");
    project.tornado(search).exits(0).says("No line was found").says("Run your build");
    project.write("huge.txt", "a\n".repeat(17 << 20));
    project.tornado(search).exits(2).says("huge.txt could not be read");
}

#[test]
fn no_commands_are_given_while_something_is_in_the_way() {
    for (file, content, reason) in [
        ("src/shop/tax/A.ts", "", "which would clash with src/shop/tax/A.ts"),
        ("src/shop/tax_a.ts", "", "which would clash with src/shop/tax-a.ts"),
        (".gitignore", "b.ts\n", "src/shop/tax/b.ts, which git ignores"),
    ] {
        let project = project_of(WEB);
        project.write(file, content);
        assert_eq!(project.json("cluster preview src/shop tax")["commands"], json!([]));
        project.tornado("cluster preview src/shop tax").exits(0).says(reason);
    }
}

#[test]
fn the_cost_names_what_the_language_would_demand() {
    let go = project_of("s/tax_c.go");
    go.write("s/tax_a.go", "package s\n\nfunc rate() int { return base }\n");
    go.write("s/tax_b.go", "package s\n\nfunc (c *Cart) Tax() {}\n");
    go.write(
        "s/cart.go",
        "package s\n\nconst base = 1\n\ntype Cart struct{}\n\nvar due = rate()\n",
    );
    let preview = go.json("cluster preview s tax");
    assert_eq!(
        places(&preview),
        ["s/cart.go:7", "s/tax_a.go:1", "s/tax_a.go:3", "s/tax_b.go:1", "s/tax_b.go:3"]
    );
    let said = lines(&preview["consequences"]).join(" ");
    for part in [
        "s/tax/ is a new package",
        "rate, which must become public",
        "use Cart and base",
        "parts Cart",
    ] {
        assert!(said.contains(part), "{said}");
    }

    let java = project_of("s/TaxSix.java");
    java.write("s/TaxOne.java", "package s;\nfinal class TaxOne {}\n");
    java.write("s/TaxTwo.java", "package s;\npublic class TaxTwo {}\n");
    java.write("s/Cart.java", "package s;\nclass Cart { TaxOne one; TaxTwo two; }\n");
    java.tornado("cluster preview s tax").says("- TaxOne must become public").says("s/Cart.java:2");

    let rust = project_of("src/tax_a.rs src/tax_b.rs src/tax_c.rs");
    rust.write("src/lib.rs", "mod tax_a;\n");
    rust.tornado("cluster preview src tax").says("a new src/tax.rs").says("src/lib.rs:1");
}
