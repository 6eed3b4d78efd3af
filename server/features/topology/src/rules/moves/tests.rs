use tornado_base::RelPath;

use super::*;

fn paths(words: &str) -> Vec<RelPath> {
    words.split_whitespace().map(RelPath::new).collect()
}

fn pairs(words: &str) -> Vec<(RelPath, RelPath)> {
    paths(words).chunks(2).map(|pair| (pair[0].clone(), pair[1].clone())).collect()
}

/// Each case is a file, its text, and whether the last line of that is a reference.
#[track_caller]
fn check(renames: &str, others: &str, unmended: Option<&str>, cases: &[(&str, &str, bool)]) {
    let renames = pairs(renames);
    let mut files = paths(others);
    files.extend(renames.iter().map(|(from, _)| from.clone()));
    let declared = "package shop\nfunc Total() {}\nvar (\n\trate = 1\n)\n";
    let search = Search::new(&renames, &files, |_, _| Some(declared.into())).unwrap();
    for &(file, now, is_reference) in cases {
        let text = Text { path: &RelPath::new(file), now, unmended: unmended.or(Some(now)) };
        let found = search.in_text(&text);
        let is_found = found.iter().any(|it| it.line as usize == now.lines().count());
        assert_eq!(is_found, is_reference, "{file}: {now}");
    }
}

const WEB: &str = "src/taxRate.ts src/tax/rate.ts src/taxTypes.ts src/tax/types.ts \
    src/tax.ts src/tax/tax.ts src/taxRate.css src/tax/rate.css";
const WEB_OTHERS: &str = "src/types.ts src/cart.ts src/taxRate.md src/ui/index.ts lib/taxRate.ts";

#[test]
fn a_path_refers_to_a_file_and_a_variable_of_its_name_does_not() {
    check(
        WEB,
        WEB_OTHERS,
        None,
        &[
            ("src/cart.ts", "import { a } from './taxRate';", true),
            ("src/cart.ts", "} from \"./taxRate.js\";", true),
            ("src/cart.ts", "import './taxRate.css';", true),
            ("src/cart.ts", "import a from './tax';", true),
            ("src/ui/index.ts", "jest.mock(`../taxRate`)", true),
            ("src/ui/index.ts", "await import('@/taxRate')", true),
            ("src/ui/index.ts", "import a from 'taxRate'", true),
            ("package.json", "\"main\": \"./dist/taxRate.js\"", true),
            ("README.md", "See src/taxRate.ts.", true),
            ("README.md", "[rates](https://example.com/blob/main/src/taxRate.ts#L3)", true),
            ("build.bat", "tsc src\\taxRate.ts", true),
            ("src/cart.ts", "const taxRate = this.taxRate.ts1 + tax;", false),
            ("src/cart.ts", "const key = 'taxRate';", false),
            ("src/cart.ts", "import { taxRate } from './tax/rate';", false),
            ("src/cart.ts", "import a from '@money/tax';", false),
            ("src/cart.ts", "import a from './taxRates';", false),
            ("src/cart.ts", "import a from '../lib/taxRate';", false),
            ("lib/use.ts", "import a from './taxRate';", false),
            ("README.md", "See lib/taxRate.ts and src/taxRate.md", false),
        ],
    );
}

#[test]
fn a_moved_file_breaks_its_own_relative_paths() {
    check(
        WEB,
        WEB_OTHERS,
        None,
        &[
            ("src/taxRate.ts", "import a from './cart';", true),
            ("src/taxRate.ts", "import a from './ui';", true),
            ("src/taxRate.ts", "import a from './types';", true),
            ("src/taxRate.ts", "import a from './tax';", false),
            ("src/taxRate.ts", "import a from '@/cart';", false),
            ("src/taxRate.ts", "open('./made-later.json')", false),
        ],
    );
}

#[test]
fn a_line_that_was_mended_wrongly_is_still_a_reference() {
    check(
        WEB,
        WEB_OTHERS,
        Some("import a from './before';"),
        &[
            ("src/tax/rate.ts", "import a from './types';", false),
            ("src/tax/rate.ts", "import a from '../cart';", false),
            ("src/tax/rate.ts", "import a from './tax/types';", true),
            ("src/tax/rate.ts", "import a from '../taxTypes';", true),
            ("src/tax/rate.ts", "import a from '../rate';", true),
            ("src/cart.ts", "import a from './tax/taxRate';", true),
        ],
    );
}

#[test]
fn a_module_is_named_in_imports_and_in_dotted_paths() {
    let renames = "shop/tax_rate.py shop/tax/rate.py shop/tax.py shop/tax/__init__.py";
    check(
        renames,
        "shop/cart.py shop/__init__.py",
        None,
        &[
            ("app.py", "from shop.tax_rate import a", true),
            ("app.py", "from shop import (\n    cart,\n    tax_rate,", true),
            ("setup.cfg", "rate = shop.tax_rate:main", true),
            ("shop/cart.py", "from .tax_rate import a", true),
            ("shop/tax_rate.py", "from . import cart", true),
            ("shop/tax_rate.py", "from .cart import a", true),
            ("app.py", "from shop import (cart)\ntax_rate = self.tax_rate", false),
            ("app.py", "from shop.tax import a", false),
        ],
    );
    check(
        "src/tax_rate.rs src/tax/rate.rs",
        "src/lib.rs",
        None,
        &[
            ("src/lib.rs", "pub(crate) mod tax_rate;", true),
            ("src/cart.rs", "use crate::{\n    tax_rate,", true),
            ("src/cart.rs", "let a = tax_rate::of(b);", true),
            ("src/cart.rs", "let tax_rate = self.tax_rate();", false),
        ],
    );
    check(
        "tax-rate.c tax/rate.c tax-rate.h tax/rate.h",
        "cart.c",
        None,
        &[
            ("Makefile", "OBJECTS += tax-rate.o", true),
            ("cart.c", "#include \"tax-rate.h\"", true),
            ("cart.c", "#include \"old-tax-rate.h\"", false),
        ],
    );
    check(
        "lib/tax_rate.rb lib/tax/tax_rate.rb",
        "lib/cart.rb",
        None,
        &[
            ("lib/cart.rb", "require_relative 'tax_rate'", true),
            ("lib/tax_rate.rb", "require_relative 'cart'", true),
            ("lib/cart.rb", "require_relative 'tax/tax_rate'", false),
        ],
    );
}

#[test]
fn a_name_that_python_takes_from_a_package_is_looked_for_in_that_package() {
    check(
        "shop/tax_a.py shop/tax/a.py shop/tax_b.py shop/tax/b.py shop/tax_2.py shop/tax/tax_2.py",
        "shop/__init__.py shop/base.py bank/__init__.py",
        Some("from . import base, tax_b\nfrom . import tax_2\nfrom . import (\n    VERSION,"),
        &[
            ("shop/tax/a.py", "from . import tax_b", true),
            ("shop/tax/a.py", "from . import b, base", true),
            ("shop/tax/a.py", "from . import (\n    VERSION,", true),
            ("shop/base.py", "from . import tax_2", true),
            ("shop/base.py", "from .tax import tax_b", true),
            ("shop/tax/a.py", "from . import b", false),
            ("shop/tax/a.py", "from . import b as tax_b", false),
            ("shop/tax/a.py", "from . import tax_2", false),
            ("shop/tax/a.py", "from . import (", false),
            ("shop/tax/a.py", "from .. import (\n    VERSION,", false),
            ("shop/base.py", "from .tax import tax_2", false),
            ("shop/base.py", "from .tax.b import tax_b", false),
            ("bank/loan.py", "from . import tax_b", false),
            ("app.py", "from bank import (\n    tax_b,", false),
        ],
    );
}

#[test]
fn a_new_path_vouches_for_the_old_one_that_a_move_makes_it_from() {
    for (rename, expected) in [
        ("s/taxRate.ts s/tax/rate.ts", true),
        ("s/tax_form_a.go s/taxform/a.go", true),
        ("s/ImportJob.java s/imports/ImportJob.java", true),
        ("s/tax.py s/tax/__init__.py", true),
        ("tests/test_tax_a.py tests/tax/test_a.py", true),
        ("s/__tests__/tax-a.ts s/tax/__tests__/a.ts", true),
        ("tax/tax_a.rs tax/a.rs", true),
        ("s/txaRate.ts s/tax/rate.ts", false),
        ("s/taxRate.js s/tax/rate.ts", false),
        ("s/rate.ts s/tax/rate.ts", false),
        ("taxRate.ts s/tax/rate.ts", false),
        ("t/taxRate.ts s/tax/rate.ts", false),
    ] {
        let (from, to) = &pairs(rename)[0];
        assert_eq!(could_become(from, to), expected, "{rename}");
    }
}

#[test]
fn where_a_folder_is_a_package_its_names_are_the_references() {
    check(
        "shop/tax_rate.go shop/tax/rate.go",
        "shop/cart.go",
        None,
        &[
            ("shop/cart.go", "return rate * 2", true),
            ("main.go", "x := shop.Total()", true),
            ("shop/tax_rate.go", "package shop", true),
            ("shop/tax/rate.go", "package tax", false),
            ("shop/cart.go", "return tax.Total(c.rate, \"rate\") // rate", false),
            ("main.go", "rate := Total()", false),
            ("main.go", "import \"example.com/shop/tax_rate\"", false),
        ],
    );
    check(
        "com/shop/TaxRate.java com/shop/tax/TaxRate.java",
        "com/shop/Cart.java",
        None,
        &[
            ("com/App.java", "import com.shop.TaxRate;", true),
            ("com/App.java", "import com.shop.*;\nTaxRate rate;", true),
            ("beans.xml", "<bean class=\"com.shop.TaxRate\"/>", true),
            ("com/shop/Cart.java", "TaxRate.of(1);", true),
            ("com/shop/Cart.java", "import com.shop.tax.TaxRate;\nTaxRate rate;", false),
            ("com/App.java", "import com.shop.tax.TaxRate;", false),
        ],
    );
}

#[test]
fn a_destination_is_taken_whatever_its_letter_case() {
    let files = paths("a/one b/Rate.ts c/x D/y e/f/g");
    for (to, holder) in [
        ("b/rate.ts", Some("b/Rate.ts")),
        ("c/x/rate.ts", Some("c/x")),
        ("d/rate.ts", Some("D")),
        ("e/f", Some("e/f")),
        ("b/other.ts", None),
    ] {
        let rename = Rename { from: files[0].clone(), to: RelPath::new(to), role: Role::Member };
        assert_eq!(taken(&[rename], &files).into_values().next(), holder.map(RelPath::new), "{to}");
    }
}

#[test]
fn a_file_moves_before_those_that_import_it() {
    let rename = |(from, to)| Rename { from, to, role: Role::Member };
    let renames: Vec<_> = pairs("a x/a b x/b c x/c d x/d").into_iter().map(rename).collect();
    let import = |(path, imported)| Reference {
        path,
        line: 1,
        text: String::new(),
        refers_to: Some(imported),
    };
    let imports: Vec<_> = pairs("a b b c c b c d").into_iter().map(import).collect();
    assert_eq!(imported_first(&renames, &imports), pairs("d x/d c x/c b x/b a x/a"));
}
