//! The rules on listings written as text. What users see is tested through the binary.

use std::cell::RefCell;

use tornado_base::RelPath;

use crate::rules::*;

fn scan(folder: &str, names: &[&[u8]], all: bool, reads: &RefCell<Vec<RelPath>>) -> Scan {
    let (folder, config) = (RelPath::parse(folder).unwrap(), Config::default());
    let request = Request { all, ..Request::default() };
    let scope = Scope::new("shop", &config, &Descriptors::default(), &request).unwrap();
    let files = names.iter().map(|name| Entry { name, is_link: false }).collect();
    let listing = Listing { folder: &folder, files, subfolders: Vec::new() };
    let found = examine(&listing, &scope, &|path| {
        reads.borrow_mut().push(path.clone());
        Ok(Vec::new())
    });
    Scan::of([(&folder, &found)].into_iter(), &scope, &config)
}

/// The reasons for the one cluster among `names` and `others` unrelated files.
fn reasons(folder: &str, names: &str, others: usize) -> Vec<Reason> {
    let extension = names.rsplit('.').next().unwrap();
    let others: Vec<_> = (0..others).map(|at| format!("other{at}.{extension}")).collect();
    let names = names.split(' ').chain(others.iter().map(String::as_str));
    let names: Vec<_> = names.map(str::as_bytes).collect();
    let found = scan(folder, &names, true, &RefCell::default()).detections;
    assert_eq!(found.len(), 1, "{folder}: {found:?}");
    found[0].cluster.reasons.clone()
}

#[test]
fn each_kind_of_cluster_gets_its_reason() {
    use Reason::*;
    let five = "tax_a.rs tax_b.rs tax_c.rs tax_d.rs tax_e.rs";
    let ten = format!("{five} tax_f.rs tax_g.rs tax_h.rs tax_i.rs tax_j.rs");
    let types = "TaxRate.java TaxZone.java TaxForm.java TaxBand.java TaxYear.java";
    for (folder, names, others, expected) in [
        ("src", five, 15, Distinct),
        ("src", "tax.rs tax_a.rs tax_b.rs tax_c.rs tax_d.rs", 15, Distinct),
        ("src/main/java/com/example/demo", types, 15, Distinct),
        ("Assets/Scripts", &types.replace("java", "cs"), 15, Distinct),
        ("src", "feed_a.c feed_b.c feed_c.c feed_d.c feed_e.c", 15, Distinct),
        ("src", five, 14, SmallFolder),
        ("src", five, 4, MostOfFolder),
        ("src", "tax_a.rs tax_b.rs tax_c.rs tax_d.rs", 16, FewFiles),
        ("src/taxes", five, 15, Echo("taxes".into())),
        ("src", "merge.c merge_a.c merge_b.c merge_c.c merge_d.c", 15, VerbWithHead),
        ("src/taxes", types, 15, TypeFamily),
        ("src/syntax", five, 15, OwnSubject("syntax".into())),
        ("src/taxd", five, 15, OwnSubject("taxd".into())),
        ("src/taxd", &five.replace("tax", "tax6"), 15, OwnSubject("taxd".into())),
        ("src", &five.replace("tax", "sh"), 15, OwnSubject("shop".into())),
        ("src", &five.replace("tax", "s3"), 15, Distinct),
        ("src", &five.replace("tax", "op"), 15, Distinct),
        ("lib/plugin", five, 15, Catalogue("plugin".into())),
        ("src", &ten, 1, NamingScheme),
        ("parser/test_data/ok", five, 15, NotProduct("test_data".into())),
        ("app/androidTest", five, 15, NotProduct("androidTest".into())),
        ("src/assets/vendors", five, 15, NotProduct("src/assets/vendors".into())),
        ("src", "owned.rs owned_a.rs owned_b.rs owned_c.rs", 15, Modifier),
        ("src/dev-cmd", five, 15, Catalogue("dev-cmd".into())),
        ("src", "ShOpA.java ShOpB.java ShTrace.java", 15, ProjectName),
        ("src/handlers", five, 15, Catalogue("handlers".into())),
        ("src/rules/style", five, 15, Catalogue("rules".into())),
        ("src", "2024_a.py 2024_b.py 2024_c.py", 15, NotAWord),
        ("src", "v2_a.py v2_b.py v2_c.py", 15, NotAWord),
        ("src", "useCart.ts useTax.ts useUser.ts", 15, Verb),
        ("src", "owned_a.rs owned_b.rs owned_c.rs", 15, Modifier),
        ("src", "shop_a.c shop_b.c shop_c.c", 15, ProjectName),
        ("src", "lock_linux_386.go lock_unix.go lock_windows.go", 15, Variants),
        ("src", "tax-form.ts tax-form.module.ts tax-form.styles.ts", 15, Variants),
        ("src", "TaxRate.kt TaxRates.kt TaxRateTable.kt", 15, Companions),
    ] {
        assert_eq!(reasons(folder, names, others), [expected], "{folder}: {names}");
    }
}

#[test]
fn a_few_of_the_kind_that_fills_a_folder_are_conventional() {
    let others = (0..20).map(|at| format!("other{at}_event.dart")).collect::<Vec<_>>().join(" ");
    let names = format!("{others} drag_end_event.dart drag_move_event.dart drag_start_event.dart");
    assert_eq!(reasons("lib", &names, 0), [Reason::OneOfAKind("event".into())]);
}

#[test]
fn only_would_be_members_are_opened() {
    let names =
        "tax_a.go tax_b.go tax_c.go tax_d.go get_a.go get_b.go get_c.go get_d.go x_a.go y.go";
    let names: Vec<_> = names.split(' ').map(str::as_bytes).collect();
    let reads = RefCell::default();
    assert_eq!(scan(".", &names, false, &reads).unlisted, 1);
    let reads: Vec<_> = reads.take().iter().map(RelPath::to_string).collect();
    assert_eq!(reads.join(" "), "get_a.go get_b.go get_c.go tax_a.go tax_b.go tax_c.go tax_d.go");
}

#[test]
fn mutated_names_give_sound_clusters_in_any_order() {
    let mut random = fastrand::Rng::with_seed(7);
    let pieces: [&[u8]; 12] = [
        b"tax",
        b"Tax",
        b"_",
        b"-",
        b".",
        b"Rate",
        b"tests",
        b"2",
        b"\xff",
        "İ".as_bytes(),
        "é".as_bytes(),
        b"linux",
    ];
    let mut clusters = 0;
    for _ in 0..400 {
        let extension = random.choice([".py", ".ts", ".java", ".kt", ".go", ".rb", ""]).unwrap();
        let mut name = || {
            let stem = (0..random.usize(1..5)).flat_map(|_| pieces[random.usize(..12)]);
            stem.copied().chain(extension.bytes()).collect::<Vec<u8>>()
        };
        let names: std::collections::BTreeSet<_> = (0..120).map(|_| name()).collect();
        let mut names: Vec<&[u8]> = names.iter().map(Vec::as_slice).collect();
        let folder = random.choice(["src", "src/tax", "pages/taxes"]).unwrap();
        let found = scan(folder, &names, true, &RefCell::default());
        random.shuffle(&mut names);
        assert_eq!(found, scan(folder, &names, true, &RefCell::default()));
        let quiet = scan(folder, &names, false, &RefCell::default());
        assert_eq!(quiet.detections.len() + quiet.unlisted, found.detections.len());
        for detection in &found.detections {
            let cluster = &detection.cluster;
            assert!(
                cluster.members.is_sorted() && cluster.family().count() <= cluster.folder_files
            );
            assert!(cluster.reasons.iter().all(|reason| reason.level() == cluster.level()));
            assert!(detection.message().contains(folder) && !cluster.preview().is_empty());
            clusters += 1;
        }
    }
    assert!(clusters > 100, "{clusters}");
}
