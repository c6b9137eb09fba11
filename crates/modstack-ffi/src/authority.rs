//! The server's side of an online game.

use std::cell::Cell;
use std::ffi::c_void;
use std::time::Duration;

use modstack_net::{Order, Settings};

use crate::*;

/// Stands beside the server's world: carries out clients' requests on it, and tells each what it may see.
#[derive(Debug)]
pub struct Authority {
    net: modstack_net::Authority,
    options: AuthorityOptions,
    /// Takes the engine's place in the caller's world while the authority has that.
    spare: modstack::World,
    outbox: Outbox,
}

/// What `decide` can change of a request.
#[derive(Debug)]
pub struct Decision(Order);

/// An authority's options. Start from `modstack_authority_options`; 0 is the default of each.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AuthorityOptions {
    /// The size of this struct, as the caller was compiled.
    pub size: u32,
    /// 1 to keep clients that have other rules connected, and tell them which they need.
    pub patch_clients: u32,
    /// How many requests a client may make each real second. The default is 30.
    pub requests_per_second: u32,
    /// How many of those at once. The default is as many.
    pub burst: u32,
    /// The most targets that a client may name in a request, up to 32. The default is 1.
    pub target_limit: u32,
    /// 1 for a game whose clock stands still, in which no request waits.
    pub is_turn_based: u32,
    /// How much earlier than it is due a request should arrive, in game time. The default is 0.05.
    pub margin: Num,
    /// The longest that a request waits for its moment, and then for a cooldown. The default is 0.5.
    pub patience: Num,
    /// The most timers that one tick fires. The default is 1,000,000.
    pub timer_limit: u64,
    /// Null, or asked about each request that its client has the right to make, before the rules are. It returns 0, or
    /// the game's number for a veto. It may use the world, but not free it or use an authority.
    pub decide: Option<
        unsafe extern "C" fn(
            user_data: *mut c_void,
            client: u64,
            request: *const Request,
            decision: *mut Decision,
        ) -> u32,
    >,
    /// Passed to `decide`. It must outlive the authority.
    pub user_data: *mut c_void,
}

impl AuthorityOptions {
    fn settings(&self) -> Settings {
        let mut settings =
            Settings::default().patch_clients(self.patch_clients != 0).target_limit(self.target_limit.max(1));
        if self.requests_per_second != 0 || self.burst != 0 {
            let rate = if self.requests_per_second == 0 { 30 } else { self.requests_per_second };
            settings = settings.rate_limit(rate, if self.burst == 0 { rate } else { self.burst });
        }
        if self.margin.millionths != 0 || self.is_turn_based != 0 {
            settings = settings.margin(self.margin);
        }
        if self.patience.millionths != 0 || self.is_turn_based != 0 {
            settings = settings.patience(self.patience);
        }
        if self.timer_limit == 0 { settings } else { settings.timer_limit(self.timer_limit) }
    }
}

thread_local! {
    static IS_DECIDING: Cell<bool> = const { Cell::new(false) };
}

/// The authority is in the middle of a call, and goes on with its world afterwards.
fn refuse_in_decision() -> Result<()> {
    match IS_DECIDING.get() {
        true => {
            Err(Failure::Argument(Status::InCallback, "decide", "cannot use an authority or free a world"))
        }
        false => Ok(()),
    }
}

pub(crate) unsafe fn free_outside_decision<T>(object: *mut T) -> Status {
    match guard(refuse_in_decision) {
        Status::Ok => free(object),
        refusal => refusal,
    }
}

unsafe fn serving(authority: *mut Authority, call: impl FnOnce(&mut Authority) -> Result<()>) -> Status {
    guard(|| {
        refuse_in_callback().and(refuse_in_decision())?;
        call(authority.as_mut().ok_or(Failure::null("authority"))?)
    })
}

/// Makes an authority for a world from `modstack_world_new_tracking_changes`. `options` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_authority_new(
    world: *const World,
    options: *const AuthorityOptions,
    authority: *mut *mut Authority,
) -> Status {
    reading(world, |world| {
        let options: AuthorityOptions =
            if options.is_null() { std::mem::zeroed() } else { growable(options, "options")? };
        let untracked = |_| {
            Failure::Argument(
                Status::Invalid,
                "world",
                "does not track changes; make it with `modstack_world_new_tracking_changes`",
            )
        };
        let net = modstack_net::Authority::new(world, options.settings()).map_err(untracked)?;
        let spare = modstack::World::new(&modstack::Rules::parse("")?)?;
        required(authority, "authority")?.set(boxed(Authority {
            net,
            options,
            spare,
            outbox: Outbox::default(),
        }))
    })
}

/// Frees an authority. Null is no error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_authority_free(authority: *mut Authority) -> Status {
    free_outside_decision(authority)
}

/// Expects a new replica under the game's number for a client. One that is connected already keeps what it sees and
/// controls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_authority_connect(authority: *mut Authority, client: u64) -> Status {
    serving(authority, |it| {
        it.net.connect(client);
        Ok(())
    })
}

/// Forgets a client. Its entities stay in the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_authority_disconnect(authority: *mut Authority, client: u64) -> Status {
    serving(authority, |it| {
        it.net.disconnect(client);
        Ok(())
    })
}

/// Says whether a client is told what is public of an entity, and may target it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_authority_set_relevant(
    authority: *mut Authority,
    world: *const World,
    client: u64,
    entity: Entity,
    is_relevant: bool,
) -> Status {
    serving(authority, |it| {
        Ok(it.net.set_relevant(&usable(world)?.engine, client, entity.get(), is_relevant)?)
    })
}

/// Says whether a client owns an entity, and may make requests for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_authority_set_controlled(
    authority: *mut Authority,
    world: *const World,
    client: u64,
    entity: Entity,
    is_controlled: bool,
) -> Status {
    serving(authority, |it| {
        Ok(it.net.set_controlled(&usable(world)?.engine, client, entity.get(), is_controlled)?)
    })
}

/// Takes from every client all that it sees and controls, as is needed after loading another game's save.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_authority_revoke_all(authority: *mut Authority) -> Status {
    serving(authority, |it| {
        it.net.revoke_all();
        Ok(())
    })
}

/// Has `content`, of at most 8 MiB, sent to each client that needs `rules`. Offer it before the first send under them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_authority_offer_content(
    authority: *mut Authority,
    rules: *const Rules,
    content: *const u8,
    length: usize,
) -> Status {
    serving(authority, |it| {
        Ok(it.net.offer_content(&object(rules, "rules")?.0, array(content, length, "content")?)?)
    })
}

/// Takes one packet from a client. One that is refused has done no harm.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_authority_receive(
    authority: *mut Authority,
    client: u64,
    bytes: *const u8,
    length: usize,
) -> Status {
    serving(authority, |it| Ok(it.net.receive(client, array(bytes, length, "bytes")?)?))
}

/// `decide` reaches the world by the caller's pointer, so the authority must hold no reference into it. While its engine is
/// away it counts as broken, which a panic then leaves it.
unsafe fn borrow_engine(world: *mut World, spare: &mut modstack::World) {
    return_engine(world, spare, true);
}

unsafe fn return_engine(world: *mut World, engine: &mut modstack::World, is_broken: bool) {
    std::mem::swap(&mut (*world).engine, engine);
    (*world).is_broken = is_broken;
}

/// Takes the place of `modstack_world_advance`, and carries out each request at its moment. If more timers are due than
/// the limit, it returns `CAPACITY`, and the next call carries on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_authority_advance(
    authority: *mut Authority,
    world: *mut World,
    time: Num,
) -> Status {
    serving(authority, |Authority { net, options, spare, .. }| {
        usable(world)?;
        borrow_engine(world, spare);
        let mut broke_in_decide = false;
        let outcome = net.advance_with(spare, time, |engine, client, order| {
            let Some(decide) = options.decide else { return Ok(()) };
            let targets: Vec<Entity> = order.targets().map(Entity::from).collect();
            let mut decision = Decision(order.clone());
            return_engine(world, engine, broke_in_decide);
            IS_DECIDING.set(true);
            let request = Request::showing(order, &targets);
            let veto = call_back("`decide`", || decide(options.user_data, client, &request, &mut decision))
                .unwrap_or(u32::MAX);
            IS_DECIDING.set(false);
            broke_in_decide = (*world).is_broken;
            borrow_engine(world, engine);
            *order = decision.0;
            if veto == 0 { Ok(()) } else { Err(veto) }
        });
        return_engine(world, spare, broke_in_decide);
        Ok(outcome?)
    })
}

/// In `decide`, replaces the request's targets. They need not be relevant to the client.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_decision_set_targets(
    decision: *mut Decision,
    targets: *const Entity,
    target_count: usize,
) -> Status {
    guard(|| {
        let targets = array(targets, target_count, "targets")?.iter().take(modstack::limits::TARGETS + 1);
        let order = &mut decision.as_mut().ok_or(Failure::null("decision"))?.0;
        order.set_targets(&targets.map(|it| it.get()).collect::<Vec<_>>());
        Ok(())
    })
}

/// In `decide`, gives a use of an ability the context that its events and cues carry.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_decision_set_context(decision: *mut Decision, context: u64) -> Status {
    guard(|| decision.as_mut().map(|it| it.0.set_context(context)).ok_or(Failure::null("decision")))
}

/// Makes the packets that should go out now, in place of any that were not taken. `elapsed_microseconds` is the real time
/// since the last call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_authority_send(
    authority: *mut Authority,
    world: *const World,
    elapsed_microseconds: u64,
) -> Status {
    let elapsed = Duration::from_micros(elapsed_microseconds);
    serving(authority, |it| Ok(it.net.send(&usable(world)?.engine, elapsed, it.outbox.refill())?))
}

/// Takes the next of those packets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_authority_next_packet(
    authority: *mut Authority,
    packet: *mut Packet,
) -> Status {
    serving(authority, |it| required(packet, "packet")?.set(it.outbox.take()))
}
