//! The grammar, with mathematics' precedence: `-x^2` is `-(x^2)`, and `a^b^c` is `a^(b^c)`.

use std::collections::HashMap;

use tornado_base::text;

use super::commas::Joined;
use super::tokens::{Token, tokens};
use super::{Formula, Function, Mistake, Operator, Step};
use crate::rules::problem::{Place, quoted};

const MOST_CHARACTERS: usize = 10_000;
/// Spreadsheets stop at 64 nested functions and 255 arguments.
const DEEPEST: usize = 64;
const MOST_ARGUMENTS: usize = 255;
/// A longer sum or product is bracketed into runs of this many terms, and those into pairs, so
/// that few steps lie above any one driver.
const RUN: usize = 16;

struct Parser<'s> {
    source: &'s str,
    names: &'s [&'s str],
    numbers: HashMap<&'s str, usize>,
    /// By [`text::folded`] name. None where that is the name of several.
    loose_numbers: HashMap<String, Option<usize>>,
    tokens: Vec<(Token<'s>, Place)>,
    next: usize,
    depth: usize,
    formula: Formula,
}

type Parsed<T = ()> = Result<T, Mistake>;

impl Formula {
    /// A driver is known by its place among `names`.
    pub fn parse(source: &str, names: &[&str]) -> Parsed<Self> {
        if source.chars().nth(MOST_CHARACTERS).is_some() {
            let message = format!("the formula is over the limit of {MOST_CHARACTERS} characters");
            return Err(Mistake::new(0..0, message));
        }
        let mut loose_numbers = HashMap::new();
        for (number, name) in names.iter().enumerate() {
            let entry = loose_numbers.entry(text::folded(name));
            entry.and_modify(|shared| *shared = None).or_insert(Some(number));
        }
        let mut parser = Parser {
            source,
            loose_numbers,
            names,
            numbers: names.iter().copied().zip(0..).collect(),
            tokens: tokens(source)?,
            next: 0,
            depth: 0,
            formula: Self { source: source.into(), steps: Vec::new(), places: Vec::new() },
        };
        parser.sum()?;
        parser.expect(Token::End, "an operator")?;
        Ok(parser.formula)
    }
}

impl<'s> Parser<'s> {
    fn sum(&mut self) -> Parsed {
        self.chain([Operator::Add, Operator::Subtract], 0.0, |parser| {
            parser.chain([Operator::Multiply, Operator::Divide], 1.0, Self::signed)
        })
    }

    /// The first of `operators` leaves a value as it is when applied to `identity`.
    fn chain(
        &mut self,
        operators: [Operator; 2],
        identity: f64,
        term: fn(&mut Self) -> Parsed,
    ) -> Parsed {
        // Where each piece starts that is not yet joined to the one before it.
        let mut starts = vec![self.place().start];
        let join_last_two = |parser: &mut Self, starts: &mut Vec<usize>| {
            starts.pop();
            parser.emit(Step::Apply(operators[0]), starts[starts.len() - 1]);
        };
        term(self)?;
        for terms_before in 1.. {
            let here = self.place().start;
            let Some(operator) = operators.into_iter().find(|one| self.take(Token::Operator(*one)))
            else {
                break;
            };
            if terms_before % RUN == 0 {
                let runs = terms_before / RUN;
                (0..runs.trailing_zeros()).for_each(|_| join_last_two(self, &mut starts));
                starts.push(here);
                self.emit(Step::Number(identity), here);
            }
            term(self)?;
            self.emit(Step::Apply(operator), starts[starts.len() - 1]);
        }
        while starts.len() > 1 {
            join_last_two(self, &mut starts);
        }
        Ok(())
    }

    /// Every kind of nesting passes through here.
    fn signed(&mut self) -> Parsed {
        if self.depth > DEEPEST {
            let message = format!("the formula is nested past the limit of {DEEPEST} levels");
            return Err(Mistake::new(self.place(), message));
        }
        self.depth += 1;
        let start = self.place().start;
        if self.take(Token::Operator(Operator::Subtract)) {
            self.signed()?;
            self.emit(Step::Negate, start);
        } else if self.take(Token::Operator(Operator::Add)) {
            self.signed()?;
        } else {
            self.atom()?;
            if self.take(Token::Operator(Operator::Power)) {
                self.signed()?;
                self.emit(Step::Apply(Operator::Power), start);
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn atom(&mut self) -> Parsed {
        let (token, place) = self.tokens[self.next].clone();
        let step = match token {
            Token::Number(number) if self.take(token) => Step::Number(number),
            Token::Name(name) if self.take(token) => match self.take(Token::Open) {
                true => self.call(name, &place)?,
                false => Step::Driver(self.driver(name, &place)?),
            },
            _ => {
                self.expect(Token::Open, "a number, a driver or a bracket")?;
                self.sum()?;
                return self.expect(Token::Close, "an operator or a closing bracket");
            }
        };
        self.emit(step, place.start);
        Ok(())
    }

    fn call(&mut self, name: &str, place: &Place) -> Parsed<Step> {
        let mistake = |message| Err(Mistake::new(place.clone(), message));
        let (function, most) = match name.to_ascii_lowercase().as_str() {
            "min" => (Function::Min, MOST_ARGUMENTS),
            "max" => (Function::Max, MOST_ARGUMENTS),
            "abs" => (Function::Abs, 1),
            "sqrt" => (Function::Sqrt, 1),
            "log" => (Function::Log, 2),
            "exp" => (Function::Exp, 1),
            _ => {
                let all = ["min", "max", "abs", "sqrt", "log", "exp"];
                let message = format!(
                    "there is no function {}. Use min, max, abs, sqrt, log or exp",
                    quoted(name)
                );
                let meant = text::meant(name, all).map(Into::into);
                return Err(Mistake { place: place.clone(), message, meant });
            }
        };
        let (mut arguments, mut doubtful) = (0, None);
        while arguments == 0 || self.take(Token::Comma) {
            self.sum()?;
            arguments += 1;
            doubtful = doubtful.or(Joined::at(self.source, &self.tokens, self.next));
        }
        // The only comma of `max(0,1-x)` has to be the one between its arguments.
        let is_needed = arguments == 2 && matches!(function, Function::Min | Function::Max);
        if let Some(joined) = doubtful.filter(|joined| !is_needed || joined.is_padded()) {
            return Err(joined.mistake(self.source));
        }
        self.expect(Token::Close, "an operator, a comma or a closing bracket")?;
        if arguments > most {
            return mistake(format!("{name} takes at most {}", text::count(most, "argument")));
        }
        Ok(Step::Call(function, arguments))
    }

    /// Letter case only matters where it tells two drivers apart.
    fn driver(&self, name: &str, place: &Place) -> Parsed<usize> {
        let loosely = || *self.loose_numbers.get(&text::folded(name))?;
        self.numbers.get(name).copied().or_else(loosely).ok_or_else(|| self.unknown(name, place))
    }

    fn unknown(&self, name: &str, place: &Place) -> Mistake {
        let rest = &self.source[place.start..];
        let longer = self.names.iter().find(|it| it.len() > name.len() && rest.starts_with(**it));
        let mut place = place.clone();
        let (next, meant) = if let Some(known) = longer {
            place.end = place.start + known.len();
            (format!("Write it in backticks, as `{known}`"), Some(format!("`{known}`")))
        } else if let Some(near) = text::meant(name, self.names.iter().copied()) {
            let is_word = matches!(tokens(near).as_deref(), Ok([(Token::Name(_), _), _]));
            let written = if is_word { near.into() } else { format!("`{near}`") };
            (format!("Did you mean {near}?"), Some(written))
        } else {
            (format!("The drivers are {}", text::list(self.names, 8)), None)
        };
        Mistake { place, message: format!("unknown name {}. {next}", quoted(name)), meant }
    }

    fn place(&self) -> Place {
        self.tokens[self.next].1.clone()
    }

    fn take(&mut self, token: Token<'s>) -> bool {
        let is_next = self.tokens[self.next].0 == token;
        self.next += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, token: Token<'s>, wanted: &str) -> Parsed {
        if self.take(token) {
            return Ok(());
        }
        if let Some(joined) = Joined::at(self.source, &self.tokens, self.next) {
            return Err(joined.mistake(self.source));
        }
        let place = self.place();
        let message = match &self.formula.source[place.clone()] {
            "" => format!("the formula ends where it needs {wanted}"),
            found => format!("the formula has {} where it needs {wanted}", quoted(found)),
        };
        Err(Mistake::new(place, message))
    }

    /// Adds a step whose piece runs from `start` to the last token taken.
    fn emit(&mut self, step: Step, start: usize) {
        self.formula.steps.push(step);
        self.formula.places.push(start..self.tokens[self.next - 1].1.end);
    }
}
