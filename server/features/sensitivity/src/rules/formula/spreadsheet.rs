//! A formula as spreadsheets read one. There, `-x^2` is `(-x)^2`, `a^b^c` is `(a^b)^c`, and `LOG`
//! is to base 10, so none of those is ever written.

use super::{Formula, Function, Operator, Step};

/// How tightly a piece holds together, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Hold {
    Negation,
    Sum,
    Product,
    Power,
    Whole,
}

impl Formula {
    /// `cell` gives the reference that stands for a driver.
    pub fn for_spreadsheet(&self, cell: impl Fn(usize) -> String) -> String {
        let mut stack: Vec<(String, Hold)> = Vec::new();
        for step in &self.steps {
            let mut operands = stack.split_off(stack.len() - step.arity()).into_iter();
            let mut operand = |least: Hold| match operands.next() {
                Some((text, hold)) if hold < least => format!("({text})"),
                piece => piece.map(|(text, _)| text).unwrap_or_default(),
            };
            stack.push(match *step {
                Step::Number(number) if number.fract() == 0.0 && number < 1e15 => {
                    (number.to_string(), Hold::Whole)
                }
                Step::Number(number) => (format!("{number:?}").to_uppercase(), Hold::Whole),
                Step::Driver(driver) => (cell(driver), Hold::Whole),
                Step::Negate => (format!("-{}", operand(Hold::Whole)), Hold::Negation),
                Step::Apply(operator) => {
                    let (left, sign, right, hold) = match operator {
                        Operator::Add => (Hold::Sum, "+", Hold::Product, Hold::Sum),
                        Operator::Subtract => (Hold::Sum, "-", Hold::Product, Hold::Sum),
                        Operator::Multiply => (Hold::Product, "*", Hold::Power, Hold::Product),
                        Operator::Divide => (Hold::Product, "/", Hold::Power, Hold::Product),
                        Operator::Power => (Hold::Whole, "^", Hold::Whole, Hold::Power),
                    };
                    (operand(left) + sign + &operand(right), hold)
                }
                Step::Call(function, count) => {
                    let name = match function {
                        Function::Min => "MIN",
                        Function::Max => "MAX",
                        Function::Abs => "ABS",
                        Function::Sqrt => "SQRT",
                        Function::Exp => "EXP",
                        Function::Log if count == 1 => "LN",
                        Function::Log => "LOG",
                    };
                    let arguments: Vec<_> = (0..count).map(|_| operand(Hold::Negation)).collect();
                    (format!("{name}({})", arguments.join(",")), Hold::Whole)
                }
            });
        }
        stack.swap_remove(0).0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_spreadsheets_read_differently_is_spelt_out() {
        for (ours, theirs) in [
            ("-x^2", "-(A1^2)"),
            ("(-x)**2", "(-A1)^2"),
            ("x^y^2", "A1^(A2^2)"),
            ("x^-y", "A1^(-A2)"),
            ("log(x) + log(y, 10)", "LN(A1)+LOG(A2,10)"),
            ("x - (y - 1) / (x * 2.5e-9)", "A1-(A2-1)/(A1*2.5E-9)"),
            ("max(-x, (y), 0.5)", "MAX(-A1,A2,0.5)"),
        ] {
            let formula = Formula::parse(ours, &["x", "y"]).unwrap();
            assert_eq!(formula.for_spreadsheet(|driver| format!("A{}", driver + 1)), theirs);
        }
    }
}
