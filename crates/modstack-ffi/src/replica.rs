//! A client's side of an online game: its connection and its requests.

use std::collections::VecDeque;
use std::time::Duration;

use crate::*;

/// What one client knows of the server's world, with its own requests predicted. To reconnect, make another.
#[derive(Debug)]
pub struct Replica {
    pub(crate) net: modstack_net::Replica,
    outbox: Outbox,
    pub(crate) events: VecDeque<modstack_net::ReplicaEvent>,
    pub(crate) hits: VecDeque<modstack_net::LoggedHit>,
    /// Those of the hit that was taken last.
    pub(crate) hit_tags: Vec<TagId>,
}

pub(crate) unsafe fn playing(replica: *mut Replica, call: impl FnOnce(&mut Replica) -> Result<()>) -> Status {
    guard(|| call(replica.as_mut().ok_or(Failure::null("replica"))?))
}

/// Makes a replica that knows nothing yet. The natives of `rules` need no code here.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_replica_new(rules: *const Rules, replica: *mut *mut Replica) -> Status {
    guard(|| {
        required(replica, "replica")?.set(boxed(Replica {
            net: modstack_net::Replica::new(&object(rules, "rules")?.0),
            outbox: Outbox::default(),
            events: VecDeque::new(),
            hits: VecDeque::new(),
            hit_tags: Vec::new(),
        }))
    })
}

/// Frees a replica. Null is no error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_replica_free(replica: *mut Replica) -> Status {
    free(replica)
}

/// Takes one packet from the server. One that is refused is ignored, unless it ends the connection.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_replica_receive(
    replica: *mut Replica,
    bytes: *const u8,
    length: usize,
) -> Status {
    playing(replica, |it| Ok(it.net.receive(array(bytes, length, "bytes")?)?))
}

/// Whether the server has begun to send entities. If the connection has ended, this fails with the reason.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_replica_is_connected(
    replica: *const Replica,
    is_connected: *mut bool,
) -> Status {
    asking(replica, |replica| {
        replica.failure().map_or(Ok(()), Err)?;
        required(is_connected, "is_connected")?.set(replica.is_connected())
    })
}

/// Lets game time pass, at the server's pace.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_replica_advance(replica: *mut Replica, time: Num) -> Status {
    playing(replica, |it| {
        it.net.advance(time);
        Ok(())
    })
}

/// Asks the server for something, and shows at once what can be foreseen of it. What is sure to be refused is refused
/// here. Otherwise a `CONFIRMED` or `REFUSED` event follows, with the number that `id` gets unless it is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_replica_submit(
    replica: *mut Replica,
    request: *const Request,
    id: *mut u64,
) -> Status {
    playing(replica, |it| {
        let made = it.net.submit(growable(request, "request")?.get()?).map_err(Failure::Request)?;
        optional(id).set(made.number())
    })
}

/// Makes the packets that should go out now, in place of any that were not taken. `elapsed_microseconds` is the real time
/// since the last call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_replica_send(replica: *mut Replica, elapsed_microseconds: u64) -> Status {
    playing(replica, |it| {
        let mut put = it.outbox.refill();
        it.net.send(Duration::from_micros(elapsed_microseconds), |packet| put(0, packet));
        Ok(())
    })
}

/// Takes the next of those packets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_replica_next_packet(replica: *mut Replica, packet: *mut Packet) -> Status {
    playing(replica, |it| required(packet, "packet")?.set(it.outbox.take()))
}

/// After `RULES_NEEDED`, what the server offers to make its rules from, or `NOT_TOLD`. Free the bytes with
/// `modstack_bytes_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_replica_offered_content(
    replica: *const Replica,
    bytes: *mut *mut u8,
    length: *mut usize,
) -> Status {
    asking(replica, |replica| {
        hand_over(bytes, length, || told(replica.needed_rules().and_then(|it| it.content.clone())))
    })
}

/// Takes the rules that the server has asked for; `RULES_RELOADED` follows. Any others are refused, and the connection
/// stays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modstack_replica_reload(replica: *mut Replica, rules: *const Rules) -> Status {
    playing(replica, |it| Ok(it.net.reload(&object(rules, "rules")?.0)?))
}
