//! A conversation in protocol version 2, with every sort of packet, request and fact. If its bytes change, so must
//! `PROTOCOL_VERSION`; the file is never written again.

use modstack::{Error, Misfits, Modifier, Origin};
use modstack_net::{Authority, Order, PROTOCOL_VERSION};

use super::duel::{self, Duel};
use super::support::compare::compare;
use super::support::session::TICK;
use super::*;

/// A line for each packet: `>` to the server or `<` to the client, and its bytes.
const FIXTURE: &str = include_str!("fixtures/protocol-2.txt");

struct Conversation {
    world: World,
    authority: Authority,
    replica: Replica,
    lines: Vec<String>,
    /// That of the client's hello, which is random, and is written down as zeros.
    nonce: Option<[u8; 4]>,
}

impl Conversation {
    fn new(world: World, client: &Rules, settings: Settings) -> Conversation {
        let mut authority = Authority::new(&world, settings).unwrap();
        authority.connect(0);
        Conversation { world, authority, replica: Replica::new(client), lines: Vec::new(), nonce: None }
    }

    fn note(&mut self, way: char, packet: &[u8]) {
        let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
        let nonce = *self.nonce.get_or_insert_with(|| {
            postcard::take_from_bytes::<(u32, u32, u64, [u8; 4])>(packet).unwrap().0.3
        });
        self.lines.push(format!("{way} {}", hex(packet).replace(&hex(&nonce), "00000000")));
    }

    fn talk(&mut self, ticks: u32) {
        for _ in 0..ticks {
            let (mut up, mut down) = (Vec::new(), Vec::new());
            self.replica.send(TICK, |packet| up.push(packet));
            for packet in up {
                self.note('>', &packet);
                _ = self.authority.receive(0, &packet);
            }
            let decide = |_: &mut World, _, order: &mut Order| {
                order.payload().first().map_or(Ok(()), |&it| Err(it.into()))
            };
            self.authority.advance_with(&mut self.world, Num::ONE / Num::from_int(10), decide).unwrap();
            self.authority.send(&self.world, TICK, |_, packet| down.push(packet)).unwrap();
            self.replica.advance(Num::ONE / Num::from_int(10));
            for packet in down {
                self.note('<', &packet);
                _ = self.replica.receive(&packet);
            }
        }
    }
}

fn tracked(rules: &Rules) -> World {
    World::builder(rules).track_changes(true).build().unwrap()
}

fn play() -> Result<Vec<String>, Error> {
    let rules = duel::rules();
    let Duel { mut world, hero: entity, foe, axe, ruby } = duel::duel(tracked(&rules))?;
    let origin = Origin::new(rules.tag("Banner")?, 3);
    let boon = Modifier::percent(rules.attribute("Power")?, 10).group(rules.group("Boons")?).origin(origin);
    world.add_modifier(Entity::GLOBAL, boon)?;
    for (effect, target) in [("Grudge", foe), ("Hex", foe), ("Ward", entity)] {
        world.apply(Application::of(rules.effect(effect)?).source(entity).origin(origin), target)?;
    }
    let spare = world.roll_item(rules.item("Axe")?, entity)?;
    let trophy = world.roll_item(rules.item("Axe")?, foe)?;
    world.equip(trophy)?;
    world.unlock_title(foe, rules.title("Bold")?)?;
    world.choose_title(foe, Some(rules.title("Bold")?))?;

    let mut it = Conversation::new(world, &rules, Settings::default().target_limit(2).patch_clients(true));
    it.authority.set_controlled(&it.world, 0, entity, true).unwrap();
    it.authority.set_relevant(&it.world, 0, foe, true).unwrap();
    it.talk(3);
    let dash = Order::from(Request::UseAbility { entity, ability: rules.ability("Dash")?, target: None });
    let own = Order::from(Request::Game { entity, action: 5, target: Some(foe), item: Some(trophy) });
    for order in [
        Request::CancelCast { entity, ability: None }.into(),
        dash.with_targets(&[foe, entity]),
        own.clone().with_payload([9]),
        own.with_open_targets(),
        Request::Unequip { entity, item: ruby }.into(),
        Request::Socket { entity, item: ruby, host: axe, position: Some(0) }.into(),
        Request::Equip { entity, item: spare, position: None }.into(),
        Request::ChooseTitle { entity, title: None }.into(),
    ] {
        it.replica.submit(order).unwrap();
    }
    it.world.apply(Application::of(rules.effect("Bolt")?).source(foe).context(77), entity)?;
    it.world.dispel(foe, rules.effect("Hex")?)?;
    it.talk(5);

    let hotfixed = duel::hotfixed_rules();
    it.world.reload(&hotfixed, Misfits::Refuse)?;
    it.authority.offer_content(&hotfixed, duel::HOTFIX).unwrap();
    it.talk(1);
    assert_eq!(it.replica.needed_rules().unwrap().content.as_deref(), Some(duel::HOTFIX.as_bytes()));
    it.replica.reload(&hotfixed).unwrap();
    it.talk(3);
    assert_eq!((it.replica.open_requests(), it.replica.drain_hits().len()), (0, 1));
    compare(&it.world, &it.replica, &[entity], &[foe]).unwrap();
    Ok(it.lines)
}

fn refuse(server: &Rules, client: &Rules) -> Vec<String> {
    let mut it = Conversation::new(tracked(server), client, Settings::default());
    it.talk(1);
    assert!(it.replica.failure().is_some());
    it.lines
}

#[test]
fn both_sides_still_say_the_same_bytes() {
    let [one, other] = ["attributes.A = 1", "attributes.A = 2"].map(|text| Rules::parse(text).unwrap());
    let lines =
        [play().unwrap(), refuse(&one, &other), refuse(&duel::rules(), &duel::hotfixed_rules())].concat();
    assert_eq!((PROTOCOL_VERSION, lines), (2, FIXTURE.lines().map(String::from).collect()));
}
