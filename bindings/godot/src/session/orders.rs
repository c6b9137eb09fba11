//! What players ask for, and the game's handler that judges it.

use godot::prelude::*;
use modstack::{Entity, Num, Rules, World};
use modstack_named::net::order_as_value;
use modstack_named::{Error, ToValue, Value, argument};
use modstack_net::{MAX_PAYLOAD, Order, Refusal, Request};

use super::notices::field;
use super::{Session, Side};
use crate::convert::{Numbers, from_variant, from_variant_in, invalid, to_variant};
use crate::result::report;
use crate::wire::Wire;

impl Session {
    /// A server's step, with each client's orders at their moments.
    pub(super) fn serve(&self, time: Num) -> Result<(), Error> {
        self.refuse_within_order()?;
        let mut authority = self.server.authority.borrow_mut();
        let Some(authority) = &mut *authority else { return Ok(()) };
        // The handler calls the world through this session, so the two trade it for a stand-in.
        let mut lent = self.stand_in()?;
        let trade = |world: &mut World| {
            self.with_world(|own| {
                std::mem::swap(own, world);
                Ok(())
            })
        };
        trade(&mut lent)?;
        let busy = std::cell::RefCell::new(self.unstarted_side().ok());
        let outcome = self.quietly(|| {
            authority.advance_with(&mut lent, time, |world, client, order| {
                busy.take();
                let verdict = trade(world).map_or(Err(0), |()| {
                    let verdict = self.judge(client.cast_signed(), order);
                    _ = trade(world);
                    verdict
                });
                busy.replace(self.unstarted_side().ok());
                verdict
            })
        });
        drop(busy);
        trade(&mut lent)?;
        self.server.stand_in.replace(Some(lent));
        Ok(outcome?)
    }

    fn stand_in(&self) -> Result<World, Error> {
        match self.server.stand_in.take() {
            Some(world) => Ok(world),
            None => Ok(World::new(&Rules::parse("").map_err(|error| invalid(error.to_string()))?)?),
        }
    }

    /// Only `true` lets an order pass, so that a handler with a mistake in it lets nothing through.
    fn judge(&self, peer: i64, order: &mut Order) -> Result<(), u32> {
        let handler = self.node().map(|node| node.bind().order_handler.clone());
        let Some(handler) = handler.filter(|handler| !handler.is_null()) else { return Ok(()) };
        let verdict = (|| {
            let rules = self.rules()?;
            let asked = to_variant(order_as_value(order, &rules)?, Numbers::Floats);
            if !handler.is_valid() {
                return Err(invalid("its object has been freed"));
            }
            let answer = from_variant(&handler.call(&[peer.to_variant(), asked.clone()]))?;
            match answer {
                Value::Bool(true) => {
                    let targets =
                        field(&from_variant_in(self, &asked)?, "targets").cloned().unwrap_or(Value::None);
                    let targets: Vec<Entity> = argument("targets", targets, &rules)?;
                    if !order.targets().eq(targets.iter().copied()) || order.has_open_targets() {
                        order.set_targets(&targets);
                    }
                    Ok(Ok(()))
                }
                Value::Bool(false) => Ok(Err(0)),
                Value::Bits(_) => argument("its answer", answer, &rules).map(Err),
                _ => Err(invalid("it must give true, false or the number of a veto")),
            }
        })();
        verdict.inspect_err(|error| report("order_handler", error)).unwrap_or(Err(0))
    }

    /// Sends an order to the server. Where the world is this game's own, it is judged and carried out at once.
    pub fn submit(&self, request: Request, payload: Vec<u8>) -> Result<Value, Error> {
        if payload.len() > MAX_PAYLOAD {
            return Err(invalid(format!("a payload may have {MAX_PAYLOAD} bytes at most")));
        }
        let mut order = Order::from(request).with_payload(payload);
        if let Request::UseAbility { .. } = request {
            order = order.with_open_targets();
        }
        if let Side::Client(replica) = &mut *self.side()? {
            return replica.submit(order)?.to_value(replica.rules());
        }
        self.with_world(|world| Ok(world.kind_of(request.entity())?))?;
        self.judge(Wire::SERVER, &mut order).map_err(Refusal::Vetoed)?;
        if let Request::UseAbility { entity, ability, .. } = request {
            self.with_world(|world| {
                Ok(world.use_ability_on(entity, ability, &Vec::from_iter(order.targets()), 0)?)
            })?;
        }
        Ok(Value::None)
    }
}
