use serde_json::{Value, json};
use tornado_testkit::mutations;

use super::*;
use crate::diagnostics;

const LTV: &str = r#"{"output": "LTV/CAC", "formula": "(arpu * margin * lifetime) / cac", "drivers": [
  {"name": "arpu", "low": 30, "base": 40, "high": 55},
  {"name": "margin", "low": 0.6, "base": 0.72, "high": 0.8},
  {"name": "lifetime", "low": 14, "base": 20, "high": 30},
  {"name": "cac", "low": 300, "base": 420, "high": 650}]}"#;

const GROUPED: &str = r#"
formula = "max(price * `units sold`, 0) - sqrt(rent)^2"
drivers = [
  { name = "price", low = 8, base = 10, high = 12, provenance = "measured" },
  { name = "units sold", low = 90, base = 100, high = 1_10, group = "Price", inverse = true },
  { name = "rent", low = 100, base = 121, high = 144, provenance = " Contractual" },
]
"#;

fn model(formula: &str, drivers: &[(&str, [f64; 3])]) -> Analysis {
    let drivers = drivers.iter().map(
        |(name, [low, base, high])| json!({"name": name, "low": low, "base": base, "high": high}),
    );
    let model = json!({"formula": formula, "drivers": drivers.collect::<Value>()});
    analyse(&model.to_string(), Syntax::Json)
}

fn codes(analysis: &Analysis) -> Vec<&str> {
    analysis.problems.iter().map(|problem| problem.code.code).collect()
}

fn advice(analysis: &Analysis) -> Vec<(&str, Advice)> {
    analysis.tornado.as_ref().unwrap().bars.iter().map(|bar| (&*bar.name, bar.advice)).collect()
}

#[test]
fn drivers_rank_by_swing() {
    let analysis = analyse(LTV, Syntax::Json);
    assert_eq!(analysis.problems, []);
    let wide = Advice::FindRange;
    assert_eq!(
        advice(&analysis),
        [("lifetime", wide), ("cac", wide), ("arpu", wide), ("margin", Advice::Settle)]
    );
    let tornado = analysis.tornado.unwrap();
    assert_eq!(
        tornado.headline(),
        "LTV/CAC is 1.371 with every assumption at its base value. lifetime matters most: from its low to its high it swings the result by 1.097, which is 33% of the total swing."
    );
    assert_eq!(tornado.bars[3].cumulative_share, 1.0);
    assert_eq!(
        tornado.model.drivers.iter().map(|driver| driver.line).collect::<Vec<_>>(),
        [1, 2, 3, 4]
    );
}

#[test]
fn formulas_read_as_in_mathematics() {
    for (formula, value) in [
        ("-x^2", -9.0),
        ("2**x**2", 512.0),
        ("2^-1 * x", 1.5),
        ("12 / x / 2 - 1 - 1", 0.0),
        ("=MAX(1, X, 2) × min(x) − abs(-x)", 6.0),
        ("log(exp(x)) + log(8, 2) + sqrt(x * 3)", 9.0),
        ("1.5e+1 + .5 + 1_000*x", 3015.5),
    ] {
        let base = model(formula, &[("x", [2.0, 3.0, 4.0])]).tornado.unwrap().base;
        assert!((base - value).abs() < 1e-12, "{formula} gave {base}");
    }
}

#[test]
fn each_error_is_at_its_place_and_names_the_driver_and_the_end() {
    for (from, to, marked, says) in [
        ("/ cac", "/ cost", "cost", "unknown name \"cost\". The drivers are arpu,"),
        ("/ cac", "\\/\\n cac.real", ".real", "not a finite number"),
        ("/ cac", "/ pow(cac, 2)", "pow", "there is no function"),
        ("/ cac", "/ cac; 1", ";", "a formula has no ';'"),
        ("/ cac", "/ abs(cac, 1)", "abs", "at most 1 argument"),
        ("/ cac", "cac", "cac", "where it needs an operator"),
        (
            "/ cac",
            "+ 1 / (cac - 420)",
            "1 / (cac - 420)",
            "divides by zero at the base, where cac is 420",
        ),
        (
            "/ cac",
            "* min(1, 1 / (cac - 650))",
            "650",
            "divides by zero when cac is at its high (650)",
        ),
        ("/ cac", "* log(cac - 300)", "300", "logarithm of zero or less when cac is at its low"),
        ("/ cac", "* exp(cac * 1.5)", "650", "too large to be finite when cac is at its high"),
        ("\"low\": 300", "\"low\": 421", "420", "the base of cac (420) is below its low (421)"),
        ("\"low\": 300", "\"low\": 700", "700", "the low of cac (700) is above its high"),
        ("\"low\": 300", "\"low\": 1e999", "1e999", "the low of the driver cac has to be a finite"),
        ("\"low\": 300,", "", "{", "the driver cac has no low"),
        ("\"low\": 300", "\"low\": 300, \"Low\": 3", "\"Low\"", "given twice"),
        (
            "\"name\": \"cac\"",
            "\"name\": \"arpu \"",
            "\"arpu \"",
            "the driver arpu is defined twice",
        ),
        ("\"low\": 300", "\"low\": 300, \"provenance\": \"felt\"", "\"felt\"", "Use measured"),
    ] {
        let text = LTV.replace(from, to);
        let analysis = analyse(&text, Syntax::Json);
        let Problem { span, message, .. } = &analysis.problems[0];
        let line = text.lines().nth(span.start.line as usize).unwrap();
        assert_eq!(
            &line[span.start.column as usize..span.end.column as usize],
            marked,
            "{message}"
        );
        assert!(message.contains(says) && analysis.tornado.is_none(), "{message}");
    }
}

#[test]
fn length_and_nesting_have_limits() {
    let refusal = |formula: String| {
        model(&formula, &[("x", [1.0; 3])]).problems.pop().map(|problem| problem.message)
    };
    let nested = |depth| format!("{}x{}", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(refusal(nested(64)), None);
    assert_eq!(refusal("x+".repeat(4999) + "x"), None);
    for formula in [nested(65), "-".repeat(9000) + "x", "x^".repeat(4000) + "x"] {
        assert!(refusal(formula).unwrap().contains("limit of 64 levels"));
    }
    assert!(refusal("x+".repeat(5000) + "x").unwrap().contains("limit of 10000 characters"));
}

#[test]
fn a_group_swings_as_one_and_is_as_firm_as_its_weakest_member() {
    let analysis = analyse(GROUPED, Syntax::Toml);
    assert_eq!(analysis.problems, []);
    assert_eq!(advice(&analysis), [("price", Advice::FindRange), ("rent", Advice::Settle)]);
    let tornado = analysis.tornado.unwrap();
    assert_eq!((tornado.bars[0].output_low, tornado.bars[0].output_high), (759.0, 959.0));
    assert!(
        tornado.caveats()[0].starts_with("price and units sold (inversely) are varied together")
    );
}

#[test]
fn nobody_is_told_to_stop_arguing_about_what_the_ends_hide() {
    let drivers = [("x", [-3.0, 1.0, 3.0]), ("y", [1.0, 2.0, 4.0]), ("z", [1.0, 5.0, 90.0])];
    let analysis = model("x^2 + y + z * (y - 2)", &drivers);
    assert_eq!(codes(&analysis), ["non_monotonic_output"]);
    assert_eq!(
        advice(&analysis),
        [("y", Advice::FindRange), ("x", Advice::LookInside), ("z", Advice::Idle)]
    );
    for pole in ["1 / x", "1 / (x - 0.123)", "sqrt(x^2 - 1)"] {
        assert_eq!(codes(&model(pole, &drivers[..1])), ["non_monotonic_output"], "{pole}");
    }
    assert_eq!(
        model("max(x, 0) + 0.1 * x - x / 10", &drivers[..1]).tornado.unwrap().bars[0].swing,
        3.0
    );
}

#[test]
fn equal_bars_get_equal_advice() {
    let drivers = ["a", "b", "c", "d", "e", "f"].map(|name| (name, [0.0, 1.0, 3.0]));
    for formula in ["a+b+c+d+e+f", "9*a+b+c+d+e+f"] {
        assert!(advice(&model(formula, &drivers)).iter().all(|(_, advice)| advice.is_wide()));
    }
}

#[test]
fn the_same_percentage_everywhere_is_noticed_through_rounding() {
    let with = |high| model("x * y", &[("x", [-110.0, -100.0, -90.0]), ("y", [0.65, 0.72, high])]);
    assert_eq!(codes(&with(0.79)), ["uniform_ranges"]);
    assert_eq!(with(0.85).problems, []);
}

#[test]
fn what_has_no_effect_is_pointed_out() {
    let text = LTV
        .replace("/ cac", "")
        .replace("\"low\": 30,", "\"low\": 30, \"gruop\": 1, \"group\": \"a\",");
    assert_eq!(codes(&analyse(&text, Syntax::Json)), [diagnostics::UNUSED.code; 3]);
    let flat = model("0 * x", &[("x", [1.0, 2.0, 3.0])]).tornado.unwrap();
    assert_eq!((flat.top().is_none(), flat.bars[0].share), (true, 0.0));
}

#[test]
fn the_schema_has_the_keys_that_are_read() {
    let schema = schema();
    let keys = |table: &Value| {
        table["properties"].as_object().unwrap().keys().cloned().collect::<Vec<_>>()
    };
    assert_eq!(keys(&schema), model::MODEL_KEYS);
    assert_eq!(keys(&schema["properties"]["drivers"]["items"]), driver::DRIVER_KEYS);
}

#[test]
fn a_long_sum_or_product_has_the_value_that_it_has_from_left_to_right() {
    let mut random = fastrand::Rng::with_seed(3);
    for (signs, length) in
        [(["+", "-"], 1000), (["*", "/"], 300), (["+", "-"], 17), (["/", "/"], 64)]
    {
        let names: Vec<_> = (0..length).map(|number| format!("d{number}")).collect();
        let ranges: Vec<_> =
            names.iter().map(|_| [0.5, 0.9 + random.f64() / 5.0, 1.5 + random.f64()]).collect();
        let signs: Vec<_> = names.iter().map(|_| signs[random.usize(..2)]).collect();
        let rest = signs.iter().zip(&names).skip(1).map(|(sign, name)| format!("{sign}{name}"));
        let drivers: Vec<_> =
            names.iter().map(String::as_str).zip(ranges.iter().copied()).collect();
        let tornado = model(&format!("d0{}", rest.collect::<String>()), &drivers).tornado.unwrap();
        for bar in &tornado.bars {
            let value = |at: usize| ranges[at][if at == bar.members[0] { 2 } else { 1 }];
            let expected = (1..length).fold(value(0), |so_far, at| match signs[at] {
                "+" => so_far + value(at),
                "-" => so_far - value(at),
                "*" => so_far * value(at),
                _ => so_far / value(at),
            });
            assert!((bar.output_high / expected - 1.0).abs() < 1e-9, "{}", bar.name);
        }
        let evaluation =
            formula::Evaluation::at(&tornado.model.formula, vec![1.0; length]).unwrap();
        assert!((0..length).all(|driver| evaluation.steps_above(&[driver]).len() <= 24));
    }
}

#[test]
fn an_accent_is_the_same_however_it_is_stored() {
    let (joined, apart) = ("caf\u{e9}", "cafe\u{301}");
    assert_eq!(model(apart, &[(joined, [1.0, 2.0, 3.0])]).problems, []);
    let twice = model(apart, &[(joined, [1.0, 2.0, 3.0]), (apart, [1.0, 2.0, 4.0])]);
    assert!(twice.problems[0].message.contains("defined twice"));
}

#[test]
fn a_merge_conflict_is_named() {
    for (sample, syntax) in [(LTV, Syntax::Json), (GROUPED, Syntax::Toml)] {
        let problems = analyse(&sample.replacen("\n", "\n<<<<<<< HEAD\n", 1), syntax).problems;
        assert!(problems[0].message.contains("merge conflict"), "{problems:?}");
    }
}

fn assert_is_sound(Analysis { tornado, problems }: Analysis) {
    assert_eq!(
        tornado.is_none(),
        problems.iter().any(|problem| problem.code == diagnostics::INVALID)
    );
    if let Some(tornado) = tornado {
        assert!(tornado.base.is_finite() && !tornado.verdict().is_empty());
        assert!(tornado.bars.iter().all(|bar| (0.0..=1.0).contains(&bar.share)));
    }
}

#[test]
fn damaged_models_give_finite_figures_or_an_error() {
    for (json, toml) in mutations(LTV.as_bytes()).zip(mutations(GROUPED.as_bytes())) {
        assert_is_sound(analyse(&String::from_utf8_lossy(&json), Syntax::Json));
        assert_is_sound(analyse(&String::from_utf8_lossy(&toml), Syntax::Toml));
    }
}

#[test]
fn damaged_formulas_give_finite_figures_or_an_error() {
    let sample =
        "-x^2 + max(`x`, 1.5e-3) ** log(abs(x), 2) / (x - 9)".to_owned() + &"-x".repeat(15);
    for bytes in mutations(sample.as_bytes()) {
        assert_is_sound(model(&String::from_utf8_lossy(&bytes), &[("x", [1.0, 2.0, 3.0])]));
    }
}
