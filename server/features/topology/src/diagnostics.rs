//! Each comment here is the diagnostic's page in the manual.

tornado_base::diagnostics! {
    /// Three or more files of one language in this folder start with the same words, as
    /// `checkout-form.ts`, `checkout-state.ts` and `checkout-summary.ts` do, so they may be a module
    /// without a folder. It is a warning if they [work as one or hold much code](../topology.md#levels).
    /// Otherwise it is information while the cluster is new or growing, and after that only a hint.
    ///
    /// If they are one subject, give them a folder; the preview action shows how it would look. If
    /// the prefix repeats the folder's name, drop the prefix. In Go a new folder is a new package.
    ///
    /// If the names are right, dismiss the cluster, the prefix or the folder with a reason. "Accept
    /// all of today's clusters" leaves only new or grown ones.
    FLAT_PREFIX_CLUSTER: "flat_prefix_cluster", Warning,
        "Files of one folder whose shared prefix suggests a module";

    /// This folder has three or more `tests_*.py` files and no `tests` folder. Gather them in
    /// `tests/`, and check that your test runner still finds them.
    ///
    /// If they are right where they are, [dismiss](../topology.md#in-the-editor) the finding with a
    /// reason.
    TESTS_BY_PREFIX: "tests_by_prefix", Warning,
        "Python tests_*.py files with no tests folder";

    /// This Python file is directly in `pages/<route>/` and starts with the route's name, singular
    /// or plural: `pages/orders/order_list.py`. The path already says that, so it could be
    /// `pages/orders/list.py`.
    ///
    /// If a framework needs the name, [dismiss](../topology.md#in-the-editor) the folder with a
    /// reason.
    PAGES_ROUTE_MIRROR: "pages_route_mirror", Warning,
        "A Python file below pages/ that repeats its route's name";

    /// This Python package has fewer than three modules and subpackages in all, so it could be
    /// folded into its parent. Tests and `__init__.py` are not counted.
    ///
    /// Most small packages are deliberate, so this is always [conventional](../topology.md#levels):
    /// it shows only with `--all`, or with `show = "conventional"`.
    SPARSE_FOLDER_PACKAGE: "sparse_folder_package", Warning,
        "A Python package with hardly any modules";
}
