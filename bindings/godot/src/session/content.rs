//! Starting a world from its content, and reloading that.

use modstack::{ErrorKind, Misfits, Rules, World};
use modstack_named::{Error, ToValue, Value};

use super::{Session, Side};
use crate::convert::invalid;
use crate::files::{Finding, Sources};
use crate::host;
use crate::natives::Sort;
use crate::types::Callable;

#[derive(Default)]
pub struct State {
    sources: Sources,
    /// The latest that compiled.
    rules: Option<Rules>,
    findings: Vec<Finding>,
    /// Whether a failure to start has been pushed as an error by the clock, which would else do so on every tick.
    has_complained: bool,
}

impl Session {
    /// Reads the files, and reports what is wrong with them.
    fn compile(&self) -> Result<Rules, Error> {
        let mut content = self.content.borrow_mut();
        content.sources = Sources::new(self.living_node()?.bind().roots());
        let (rules, findings) = match content.sources.compile() {
            Ok((checked, warnings)) => (Some(checked.rules().clone()), warnings),
            Err(findings) => (None, findings),
        };
        content.findings.clone_from(&findings);
        content.rules = rules.clone().or(content.rules.take());
        drop(content);
        for finding in &findings {
            if finding.is_error { host::report(&finding.text) } else { host::warn(&finding.text) }
        }
        rules.ok_or_else(|| {
            self.announce("content_failed", [("diagnostics", self.diagnostics())]);
            unloaded(&findings)
        })
    }

    /// Loads the content if that has yet to be done. A failure is among what it gives.
    pub fn loaded_diagnostics(&self) -> Value {
        if self.content.borrow().sources.roots().is_empty() {
            _ = self.first_rules();
        }
        self.diagnostics()
    }

    fn diagnostics(&self) -> Value {
        Value::List(self.content.borrow().findings.iter().map(Finding::to_value).collect())
    }

    /// The rules to start with. Content that has failed is not read again until it is asked for.
    pub(super) fn first_rules(&self) -> Result<Rules, Error> {
        let roots = self.living_node()?.bind().roots();
        let content = self.content.borrow();
        if content.sources.roots() == roots {
            return content.rules.clone().ok_or_else(|| unloaded(&content.findings));
        }
        drop(content);
        self.content.borrow_mut().rules = None;
        self.compile()
    }

    pub(super) fn build(&self, rules: &Rules, is_served: bool) -> Result<World, Error> {
        let builder = self.living_node()?.bind().builder(rules).track_changes(is_served);
        self.natives.borrow().register(builder, rules)?.build().map_err(|error| {
            let message = error.to_string().replace("`WorldBuilder::", "`ModstackWorld.set_");
            Error::Engine(error.kind(), message)
        })
    }

    #[cold]
    pub(super) fn start(&self) -> Result<(), Error> {
        let world = self.build(&self.first_rules()?, false)?;
        *self.unstarted_side()? = Side::Own(Box::new(world));
        self.spawn_waiting();
        Ok(())
    }

    /// Starts if it can, and says nothing if not: natives may yet be given, and errors in content have been pushed already.
    pub(super) fn has_started(&self) -> bool {
        self.side().is_ok()
    }

    pub(super) fn start_or_complain(&self) -> bool {
        let Err(error) = self.side().map(drop) else { return true };
        if !std::mem::replace(&mut self.content.borrow_mut().has_complained, true) {
            host::report(&format!("modstack: {}", crate::result::message(&error)));
        }
        false
    }

    /// Moves the state into a world that is built anew, since code and tracking are fixed when one is built.
    pub(super) fn rebuild(&self, is_served: bool) -> Result<(), Error> {
        self.keep_events();
        self.with_world(|world| {
            if world.is_recording() {
                return Err(invalid("it would cut the recording short; stop that first"));
            }
            let mut rebuilt = self.build(&world.rules().clone(), is_served)?;
            rebuilt.load(&world.save(), Misfits::Refuse)?;
            rebuilt.drain_events().for_each(drop);
            *world = rebuilt;
            Ok(())
        })
    }

    pub fn set_code(&self, sort: Sort, name: String, callable: Callable) -> Result<Value, Error> {
        if !callable.is_valid() {
            return Err(invalid(format!("the callable for `{name}` is not valid")));
        }
        if self.is_server() {
            return Err(invalid("natives and hooks must be set before `host`"));
        }
        let is_running = matches!(*self.unstarted_side()?, Side::Own(_));
        if matches!(sort, Sort::BeforeWrite | Sort::AfterWrite) {
            if is_running { self.rules() } else { self.first_rules() }?.attribute(&name)?;
        }
        let key = (sort, name);
        let earlier = self.natives.borrow_mut().callables.insert(key.clone(), callable);
        if !is_running {
            self.start_if_awaited();
        } else if let Err(error) = self.rebuild(false) {
            let callables = &mut self.natives.borrow_mut().callables;
            callables.remove(&key);
            callables.extend(earlier.map(|earlier| (key, earlier)));
            return Err(error);
        }
        Ok(Value::None)
    }

    pub(super) fn reload_if_changed(&self) {
        // A failure has been pushed as errors, and the game plays on under its old rules.
        if self.content.borrow().sources.have_changed()
            && let Err(Error::Engine(kind, message)) = self.reload(Misfits::Drop)
            && kind != ErrorKind::Invalid
        {
            host::report(&format!("modstack: the content has not been reloaded: {message}"));
        }
    }

    pub fn reload(&self, misfits: Misfits) -> Result<Value, Error> {
        drop(self.unstarted_side()?);
        self.refuse_within_order()?;
        let rules = self.compile()?;
        self.keep_events();
        let mut side = self.unstarted_side()?;
        let report = match &mut *side {
            Side::Own(world) => {
                self.natives.borrow().follow(&rules);
                let report = world.reload(&rules, misfits);
                self.natives.borrow().follow(world.rules());
                report?
            }
            Side::Client(_) => Default::default(),
            Side::Idle => {
                drop(side);
                return self.start().map(|()| Value::List(Vec::new()));
            }
        };
        drop(side);
        self.follow_the_servers_rules();
        report
            .misfits()
            .iter()
            .for_each(|misfit| host::warn(&format!("modstack: the reload left out: {misfit}")));
        report.to_value(&rules)
    }

    pub(super) fn latest_rules(&self) -> Option<Rules> {
        self.content.borrow().rules.clone()
    }
}

fn unloaded(findings: &[Finding]) -> Error {
    let first = findings.iter().find(|finding| finding.is_error);
    let cause = first.map(|it| format!(": {}", it.summary())).unwrap_or_default();
    invalid(format!("the content has not loaded{cause}"))
}
