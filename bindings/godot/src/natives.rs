//! Natives and hooks that are `Callable`s.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use godot::obj::Gd;
use godot::prelude::{GodotClass, ToGodot, godot_api};
use modstack::*;
use modstack_named::{Argument, Error, ToValue, Value, argument};
use send_wrapper::SendWrapper;

use crate::convert::{Numbers, from_variant, invalid, to_variant};
use crate::result::report;
use crate::types::*;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sort {
    Calculation,
    Execution,
    BeforeWrite,
    AfterWrite,
}

/// A game's code, by sort and by the name of the native or the attribute.
#[derive(Default)]
pub struct Natives {
    pub callables: BTreeMap<(Sort, std::string::String), Callable>,
    /// Those in which the code's names are looked up. A reload changes them under it.
    rules: Rc<RefCell<Option<Rules>>>,
}

impl Natives {
    pub fn follow(&self, rules: &Rules) {
        self.rules.replace(Some(rules.clone()));
    }

    pub fn register(&self, mut builder: WorldBuilder, rules: &Rules) -> Result<WorldBuilder, Error> {
        self.follow(rules);
        for ((sort, name), callable) in &self.callables {
            let handle = Gd::from_object(NativeCall {});
            let code =
                Code { name: name.clone(), callable: callable.clone(), rules: self.rules.clone(), handle };
            // A session never leaves the main thread.
            let code = SendWrapper::new(code);
            builder = match sort {
                Sort::Calculation => builder.calculation(name, move |inputs| code.calculate(inputs)),
                Sort::Execution => {
                    builder.execution(name, move |inputs, outputs| code.execute(inputs, outputs))
                }
                Sort::BeforeWrite => {
                    builder.before_write(rules.attribute(name)?, move |write| code.judge(write))
                }
                Sort::AfterWrite => builder
                    .after_write(rules.attribute(name)?, move |write, after| code.follow_up(write, after)),
            };
        }
        Ok(builder)
    }
}

struct Code {
    name: std::string::String,
    callable: Callable,
    rules: Rc<RefCell<Option<Rules>>>,
    handle: Gd<NativeCall>,
}

impl Code {
    fn calculate(&self, inputs: &NativeInputs) -> Num {
        self.run(None, Some(inputs), None, None, |answer, rules| argument("its answer", answer, rules))
            .unwrap_or_default()
    }

    fn execute(&self, inputs: &NativeInputs, outputs: &mut NativeOutputs) {
        self.run(None, Some(inputs), Some(outputs), None, |_, _| Ok(()));
    }

    fn judge(&self, write: &AttributeWrite) -> Verdict {
        let verdict = |answer, rules: &Rules| match answer {
            Value::Bool(true) => Ok(Verdict::Allow),
            Value::Bool(false) => Ok(Verdict::Veto),
            magnitude => argument("its answer", magnitude, rules).map(Verdict::Adjust),
        };
        self.run(Some(write), None, None, None, verdict).unwrap_or(Verdict::Allow)
    }

    fn follow_up(&self, write: &AttributeWrite, after: &mut AfterWrite) {
        self.run(Some(write), None, None, Some(after), |_, _| Ok(()));
    }

    fn run<T>(
        &self,
        write: Option<&AttributeWrite>,
        inputs: Option<&NativeInputs>,
        outputs: Option<&mut NativeOutputs>,
        after: Option<&mut AfterWrite>,
        read: impl FnOnce(Value, &Rules) -> Result<T, Error>,
    ) -> Option<T> {
        let rules = &self.rules.borrow().clone()?;
        let outcome = (|| {
            let mut arguments = Vec::new();
            if let Some(write) = write {
                arguments.push(to_variant(write.to_value(rules)?, Numbers::Floats));
            }
            if inputs.is_some() || after.is_some() {
                arguments.push(self.handle.to_variant());
            }
            if !self.callable.is_valid() {
                return Err(invalid("its object has been freed"));
            }
            let answer =
                SCOPE.set(&mut Parts { rules, inputs, outputs, after }, || self.callable.call(&arguments));
            read(from_variant(&answer)?, rules)
        })();
        outcome.inspect_err(|error| report(&self.name, error)).ok()
    }
}

/// What the native or hook that is running may use.
struct Parts<'a, 'i, 'o, 'h> {
    rules: &'a Rules,
    inputs: Option<&'a NativeInputs<'i>>,
    outputs: Option<&'a mut NativeOutputs<'o>>,
    after: Option<&'a mut AfterWrite<'h>>,
}

/// What a script asks of the native that is running.
enum Ask {
    Reads,
    Arg(Value),
    Level,
    Stacks,
    HasTag(Value),
    Write { attribute: Value, op: Value, magnitude: f64, side: Side },
    Cue { cue: Value, amount: f64 },
    Apply { effect: Value, args: Value, side: Side },
    Random,
    Chance(f64),
    Value(Value),
    Result,
}

/// Hides the lifetimes of [`Parts`].
trait Scope {
    fn answer(&mut self, ask: Ask) -> Result<Value, Error>;
}

scoped_tls_hkt::scoped_thread_local!(static mut SCOPE: for<'a> &'a mut (dyn Scope + 'a));

impl Scope for Parts<'_, '_, '_, '_> {
    fn answer(&mut self, ask: Ask) -> Result<Value, Error> {
        fn number(name: &str, float: f64, rules: &Rules) -> Result<Num, Error> {
            argument(name, Value::Float(float), rules)
        }
        let rules = self.rules;
        match (ask, self.inputs, &mut self.outputs, &mut self.after) {
            (Ask::Reads, Some(inputs), ..) => Ok(Value::Numbers(inputs.reads().to_vec())),
            (Ask::Arg(arg), Some(inputs), ..) => inputs.arg(argument("arg", arg, rules)?).to_value(rules),
            (Ask::Level, Some(inputs), ..) => inputs.level().to_value(rules),
            (Ask::Stacks, Some(inputs), ..) => inputs.stacks().to_value(rules),
            (Ask::HasTag(tag), Some(inputs), ..) => {
                inputs.has_tag(argument("tag", tag, rules)?).to_value(rules)
            }
            (Ask::Write { attribute, op, magnitude, side }, _, outputs, after)
                if outputs.is_some() || after.is_some() && side == Side::Target =>
            {
                let (attribute, op) = (argument("attribute", attribute, rules)?, Op::from_value(op, rules)?);
                let magnitude = number("magnitude", magnitude, rules)?;
                outputs.iter_mut().for_each(|outputs| outputs.write(side, attribute, op, magnitude));
                after.iter_mut().try_for_each(|after| after.write(attribute, op, magnitude))?;
                Ok(Value::None)
            }
            (Ask::Cue { cue, amount }, _, Some(outputs), _) => {
                outputs.cue(argument("cue", cue, rules)?, number("amount", amount, rules)?);
                Ok(Value::None)
            }
            (Ask::Apply { effect, args, side }, _, Some(outputs), _) => {
                let modstack_named::Pairs(args) = argument("args", args, rules)?;
                outputs.apply(argument("effect", effect, rules)?, side, &args);
                Ok(Value::None)
            }
            (Ask::Random, _, Some(outputs), _) => outputs.random().to_value(rules),
            (Ask::Chance(odds), _, Some(outputs), _) => {
                outputs.chance(number("probability", odds, rules)?).to_value(rules)
            }
            (Ask::Value(attribute), .., Some(after)) => {
                after.value(argument("attribute", attribute, rules)?)?.to_value(rules)
            }
            (Ask::Result, .., Some(after)) => after.result().to_value(rules),
            _ => Err(invalid("this sort of native or hook cannot do that")),
        }
    }
}

/// What a native or a hook sees, and can do.
///
/// The callables of [method ModstackWorld.set_calculation], [method ModstackWorld.set_execution] and
/// [method ModstackWorld.set_after_write] are given one. It serves only until they return.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted, rename = ModstackNative)]
pub struct NativeCall {}

fn ask<T: godot::meta::FromGodot + Default>(call: &str, ask: Result<Ask, Error>) -> T {
    let outcome = ask.and_then(|ask| match SCOPE.is_set() {
        true => SCOPE.with(|scope| scope.answer(ask)),
        false => Err(invalid("it can be called only while its native or hook runs")),
    });
    let answer = outcome.inspect_err(|error| report(call, error)).map(|it| to_variant(it, Numbers::Floats));
    answer.as_ref().ok().and_then(|it| it.try_to().ok()).unwrap_or_default()
}

fn name(name: &StringName) -> Value {
    Value::Text(name.to_string())
}

fn side(to_source: bool) -> Side {
    if to_source { Side::Source } else { Side::Target }
}

#[godot_api]
impl NativeCall {
    /// The values of the native's `reads`, in the order that the content lists them. A condition is 1 or 0.
    #[func]
    fn reads(&self) -> PackedFloat64Array {
        ask("reads", Ok(Ask::Reads))
    }

    /// The number that the caller gave for an arg, or null.
    #[func]
    fn arg(&self, arg: StringName) -> Variant {
        ask("arg", Ok(Ask::Arg(name(&arg))))
    }

    /// The effect's level.
    #[func]
    fn level(&self) -> float {
        ask("level", Ok(Ask::Level))
    }

    /// The effect's stacks.
    #[func]
    fn stacks(&self) -> int {
        ask("stacks", Ok(Ask::Stacks))
    }

    /// Whether the effect, or its caller, gave it this tag or one beneath it.
    #[func]
    fn has_tag(&self, tag: StringName) -> bool {
        ask("has_tag", Ok(Ask::HasTag(name(&tag))))
    }

    /// In an execution or after a write: executes an operation such as `add` or `override` on an attribute of the
    /// target. An execution may write to the source instead.
    #[func]
    fn write(
        &self,
        attribute: StringName,
        op: StringName,
        magnitude: float,
        #[opt(default = false)] to_source: bool,
    ) -> void {
        ask(
            "write",
            Ok(Ask::Write { attribute: name(&attribute), op: name(&op), magnitude, side: side(to_source) }),
        )
    }

    /// In an execution: fires a cue on the target.
    #[func]
    fn cue(&self, cue: StringName, #[opt(default = 0.0)] amount: float) -> void {
        ask("cue", Ok(Ask::Cue { cue: name(&cue), amount }))
    }

    /// In an execution: has an effect follow, on the target or on the source.
    #[func]
    fn apply(
        &self,
        effect: StringName,
        #[opt(default = Dictionary::default())] args: Dictionary,
        #[opt(default = false)] to_source: bool,
    ) -> void {
        let args = from_variant(&args.to_variant());
        ask("apply", args.map(|args| Ask::Apply { effect: name(&effect), args, side: side(to_source) }))
    }

    /// In an execution: the target's next draw, from 0 up to 1. Unlike `randf`, it is the same on every machine.
    #[func]
    fn random(&self) -> float {
        ask("random", Ok(Ask::Random))
    }

    /// In an execution: true with this probability.
    #[func]
    fn chance(&self, probability: float) -> bool {
        ask("chance", Ok(Ask::Chance(probability)))
    }

    /// After a write: any value of the entity that was written to.
    #[func]
    fn value(&self, attribute: StringName) -> float {
        ask("value", Ok(Ask::Value(name(&attribute))))
    }

    /// After a write: the new base or amount. For a meta attribute, what absorbs let through.
    #[func]
    fn result(&self) -> float {
        ask("result", Ok(Ask::Result))
    }
}
