//! Applying effects, and their instances.

use modstack::*;

use super::With;
use crate::Value;
use crate::arguments::Pairs;

calls! {
    World { world }
    apply(
        effect: EffectId, target: Entity, source: Option<Entity>, level: Option<Num>, stacks: Option<u32>,
        args: Pairs<ArgId, Num>, tags: Option<Vec<TagId>>, origin: Option<Origin>, context: Option<u64>,
    ) => {
        let application = application(effect, source, level, stacks, args, tags);
        world.apply(application.with(origin, Application::origin).with(context, Application::context), target)?
    };
    prepare(
        effect: EffectId, source: Option<Entity>, level: Option<Num>, stacks: Option<u32>,
        args: Pairs<ArgId, Num>, tags: Option<Vec<TagId>>, origin: Option<Origin>, context: Option<u64>,
    ) => {
        let application = application(effect, source, level, stacks, args, tags);
        world.prepare(application.with(origin, Application::origin).with(context, Application::context))?
    };
    launch(prepared: PreparedHandle, target: Entity) => world.launch(prepared, target)?;
    release(prepared: PreparedHandle) => world.release(prepared)?;
    raise_event(entity: Entity, tag: TagId, source: Option<Entity>) => world.raise(entity, tag, source)?;

    effects(entity: Entity) => Vec::from_iter(world.effects(entity)?);
    effect(effect: EffectHandle) => world.effect(effect)?;
    variables(effect: EffectHandle) => {
        Value::Map(world.variables(effect)?.map(|(name, value)| (name.to_owned(), Value::Number(value))).collect())
    };
    remove_effect(effect: EffectHandle) => world.remove_effect(effect)?;
    remove_stacks(effect: EffectHandle, stacks: u32) => world.remove_stacks(effect, stacks)?;
    set_level(effect: EffectHandle, level: Num) => world.set_level(effect, level)?;
    set_remaining(effect: EffectHandle, remaining: Num) => world.set_remaining(effect, remaining)?;
    dispel(entity: Entity, effect: EffectId) => world.dispel(entity, effect)?;
}

pub fn application(
    effect: EffectId,
    source: Option<Entity>,
    level: Option<Num>,
    stacks: Option<u32>,
    args: Pairs<ArgId, Num>,
    tags: Option<Vec<TagId>>,
) -> Application {
    Application::of(effect)
        .with(source, Application::source)
        .with(level, Application::level)
        .with(stacks, Application::stacks)
        .with(args.0, |it, (arg, value)| it.arg(arg, value))
        .with(tags.unwrap_or_default(), Application::tag)
}
