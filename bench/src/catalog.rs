//! Every workload, its implementations and its target.

use crate::engine::arpg::{self, WorldArmy};
use crate::engine::{basics, bulk, cards, cliffs, layers, load, loot, network, ordinary, strategy, studio};
use crate::fight::twins::{Twins, checked};
use crate::fight::workloads::{battle, battle_memory, buff, dot, swing};
use crate::floor::{self, arpg::HandArmy};
use crate::job::{ENTITIES, FRAMES};
use crate::measure::Runner;

/// The implementation that the targets are about.
pub const MODSTACK: &str = "modstack";
const FLOOR: &str = "floor";
const LOOP: &str = "modstack_loop";

/// What modstack is to reach.
#[derive(Clone)]
pub enum Target {
    /// At least this many times as fast as another implementation.
    Faster(f64, &'static str),
    /// At most this many times the cost of another implementation.
    Within(f64, &'static str),
    /// At most this many times its own cost in another workload.
    Growth(f64, String),
    /// At most this many bytes.
    Bytes(f64),
    /// At most this many nanoseconds.
    Nanoseconds(f64),
}

/// One implementation of one workload.
pub struct Entry {
    /// The workload's name.
    pub workload: String,
    /// The implementation's name.
    pub implementation: &'static str,
    /// Builds its world.
    pub set_up: Box<dyn Fn() -> Runner>,
    /// What it is to reach.
    pub target: Option<Target>,
    /// Whether an allocation is a miss.
    pub must_not_allocate: bool,
    /// The fewest samples that give a fair median.
    pub samples: usize,
    /// The rounds that `--once` shows to a profiler.
    pub profiled_rounds: usize,
}

impl Entry {
    fn new(workload: &str, implementation: &'static str, set_up: impl Fn() -> Runner + 'static) -> Entry {
        Entry {
            workload: workload.to_owned(),
            implementation,
            set_up: Box::new(set_up),
            target: None,
            must_not_allocate: implementation == MODSTACK,
            samples: 0,
            profiled_rounds: 10,
        }
    }

    fn target(self, target: Target) -> Entry {
        Entry { target: Some(target), ..self }
    }

    /// For rounds so long that ten would keep a profiler busy for minutes.
    fn profiled_once(self) -> Entry {
        Entry { profiled_rounds: 1, ..self }
    }
}

/// Entries that are sampled in turn, because they are compared.
pub struct Group {
    /// Selects the whole group. Several groups may share it.
    pub name: &'static str,
    /// In the order of the report.
    pub entries: Vec<Entry>,
}

fn group(name: &'static str, entries: impl IntoIterator<Item = Entry>) -> Group {
    let mut group = Group { name, entries: Vec::new() };
    let mut entries = entries.into_iter().peekable();
    while let Some(entry) = entries.next() {
        let workload = entry.workload.clone();
        group.entries.push(entry);
        if entries.peek().is_none_or(|next| next.workload != workload) {
            let peers = peers().filter(|peer| peer.0 == workload);
            group.entries.extend(peers.map(|(workload, name, set_up)| Entry::new(workload, name, set_up)));
        }
    }
    group
}

/// A workload, a peer, and how to set it up.
pub type Peer = (&'static str, &'static str, fn() -> Runner);

fn peers() -> impl Iterator<Item = Peer> {
    #[cfg(feature = "peers")]
    return crate::peers::ALL.iter().copied();
    #[cfg(not(feature = "peers"))]
    std::iter::empty()
}

fn beside_floor(name: &'static str, engine: fn() -> Runner, floor: fn() -> Runner, target: Target) -> Group {
    group(name, [Entry::new(name, MODSTACK, engine).target(target), Entry::new(name, FLOOR, floor)])
}

/// A plain workload's operation on ordinary entities, beside what a peer does for the plain one.
fn beside_plain_peer(plain: &str, engine: fn() -> Runner, times: f64, peer: &'static str) -> Group {
    let workload = format!("{plain}_ordinary");
    let ours = Entry::new(&workload, MODSTACK, engine).target(Target::Faster(times, peer));
    let theirs =
        peers().filter(|it| (it.0, it.1) == (plain, peer)).map(|it| Entry::new(&workload, peer, it.2));
    group("ordinary", std::iter::once(ours).chain(theirs))
}

/// One job at several sizes, each of which may cost `growth` times the one before.
fn sized(
    name: &str,
    sizes: &[usize],
    growth: f64,
    set_up: impl Fn(usize) -> Runner + Copy + 'static,
) -> Vec<Entry> {
    let mut smaller = None;
    let entries = sizes.iter().map(|&size| {
        let workload = format!("{name}_{size}");
        let target = smaller.replace(workload.clone()).map(|smaller| Target::Growth(growth, smaller));
        Entry { target, ..Entry::new(&workload, MODSTACK, move || set_up(size)) }
    });
    entries.collect()
}

fn allocating(entries: Vec<Entry>) -> impl Iterator<Item = Entry> {
    entries.into_iter().map(|entry| Entry { must_not_allocate: false, ..entry })
}

fn with_samples(samples: usize) -> impl Fn(Entry) -> Entry {
    move |entry| Entry { samples, ..entry }
}

/// The whole benchmark.
pub fn groups() -> Vec<Group> {
    use Target::{Bytes, Faster, Growth, Nanoseconds, Within};
    let mut groups = arpg_groups();
    groups.extend([
        beside_floor("read", basics::read, floor::read, Faster(8.0, "game_stat")),
        beside_floor("modify", basics::modify, floor::modify, Faster(2.0, "game_stat")),
        beside_floor("derive", basics::derive, floor::derive, Faster(4.0, "bevy_stat_query")),
        beside_floor("hit", basics::hit, floor::hit, Faster(4.0, "bevy_gauge")),
        beside_floor("tick", basics::tick, floor::tick, Faster(4.0, "bevy_alchemy")),
        beside_plain_peer("modify", ordinary::modify, 1.0, "game_stat"),
        beside_plain_peer("derive", ordinary::derive, 4.0, "bevy_stat_query"),
        beside_plain_peer("hit", ordinary::hit, 4.0, "bevy_gauge"),
        beside_plain_peer("tick", ordinary::tick, 4.0, "bevy_alchemy"),
        group(
            "scope",
            [
                Entry::new("scope_50", MODSTACK, || basics::scope(50)),
                Entry::new("scope_50", FLOOR, || floor::scope(50)),
                Entry::new("scope_10000", MODSTACK, || basics::scope(ENTITIES))
                    .target(Growth(1.5, "scope_50".into())),
                Entry::new("scope_10000", FLOOR, || floor::scope(ENTITIES)),
            ],
        ),
        group(
            "scope_read",
            [
                Entry::new("scope_read", MODSTACK, basics::scope_read).target(Faster(2.0, "game_stat")),
                Entry::new("scope_read", LOOP, basics::scope_read_singly),
                Entry::new("scope_read", FLOOR, floor::scope_read),
            ],
        ),
        beside_floor("memory", basics::memory, floor::memory, Bytes(1_000.0)),
        beside_floor("snapshot", basics::snapshot, floor::snapshot, Within(2.0, FLOOR)),
        group(
            "studio",
            allocating(vec![
                Entry::new("studio_frame", MODSTACK, studio::frame).target(Nanoseconds(200_000.0)),
            ])
            .map(Entry::profiled_once),
        ),
        group("turn", [Entry::new("turn", MODSTACK, cards::turn)]),
        group(
            "loot",
            [Entry::new("loot_equip", MODSTACK, loot::equip), Entry::new("loot_roll", MODSTACK, loot::roll)],
        ),
        group("month", [Entry::new("month", MODSTACK, strategy::month)].map(with_samples(21))),
        group(
            "provinces",
            allocating(sized("provinces", &[10_000, 100_000], 20.0, strategy::provinces))
                .map(Entry::profiled_once),
        ),
        group("load", allocating(sized("load", &[1_000, 10_000], 12.0, load::load)).map(with_samples(11))),
        group(
            "load",
            allocating(sized("load_files", &[1_000, 10_000], 12.0, load::load_files)).map(with_samples(11)),
        ),
        group(
            "load",
            allocating(vec![
                Entry::new("load_layers", MODSTACK, layers::layered).target(Within(2.0, "written_out")),
                Entry::new("load_layers", "written_out", layers::written_out),
            ])
            .map(with_samples(11)),
        ),
        group(
            "values",
            [Entry::new("values", MODSTACK, bulk::values), Entry::new("values", LOOP, bulk::value_loop)],
        ),
        group(
            "launch_all",
            [
                Entry::new("launch_all", MODSTACK, bulk::launch_all),
                Entry::new("launch_all", LOOP, bulk::launch_loop),
            ],
        ),
        group("threads", sized("threads", &[1, 2], 1.0, bulk::threads)),
        group("network", [Entry::new("update_bytes", MODSTACK, network::update_bytes).target(Bytes(600.0))]),
        group("network", allocating(sized("update", &[1_000, 10_000, 100_000], 3.0, network::update))),
    ]);
    groups.extend(cliff_groups());
    groups
}

/// The action RPG. Before a floor is measured, it plays its workload beside modstack.
fn arpg_groups() -> Vec<Group> {
    let (world, hand, twins) = (WorldArmy::default, HandArmy::default, Twins::default);
    let mut battles =
        sized("battle", &[ENTITIES, 100_000, 1_000_000], 20.0, move |count| battle(world(), count));
    let floor = move || checked(battle(twins(), ENTITIES), 4 * FRAMES, battle(hand(), ENTITIES));
    battles.insert(1, Entry::new("battle_10000", FLOOR, floor));
    let swings = [
        Entry::new("swing", MODSTACK, move || swing(world())),
        Entry::new("swing", FLOOR, move || checked(swing(twins()), 5, swing(hand()))),
        Entry::new("unused", MODSTACK, arpg::unused).target(Target::Growth(1.1, "swing".into())),
    ];
    let dots = [
        Entry::new("dot", MODSTACK, move || dot(world())),
        Entry::new("dot", FLOOR, move || checked(dot(twins()), 5, dot(hand()))),
    ];
    let buffs = [
        Entry::new("buff", MODSTACK, move || buff(world())),
        Entry::new("buff", FLOOR, move || checked(buff(twins()), 1, buff(hand()))),
    ];
    let memories = [
        Entry::new("battle_memory", MODSTACK, arpg::battle_memory).target(Target::Bytes(2_500.0)),
        Entry::new("battle_memory", FLOOR, move || battle_memory(hand)),
    ];
    vec![
        group("arpg", swings),
        group("arpg", dots.map(Entry::profiled_once).map(with_samples(21))),
        group("arpg", buffs),
        group("battle", battles.into_iter().map(with_samples(41))),
        group("battle", memories),
    ]
}

/// Each cliff at two sizes, one ten times the other.
fn cliff_groups() -> Vec<Group> {
    // Ten times the work, with room for falling out of a cache. A quadratic cost shows as about 100.
    const LINEAR: f64 = 20.0;
    // The same work in a larger world. A scan of that world shows as about 10.
    const CONSTANT: f64 = 3.0;
    let mut jobs = Vec::new();
    for sort in cliffs::EFFECT_SORTS {
        for (suffix, reads) in [("", false), ("_read", true)] {
            let name = format!("effects_{}{suffix}", sort.name);
            jobs.push(sized(&name, &[1_000, 10_000], LINEAR, move |count| {
                cliffs::effects(sort, count, reads)
            }));
        }
    }
    jobs.extend([
        sized("dependents", &[10_000, 100_000], LINEAR, cliffs::dependents),
        sized("despawn", &[5_000, 50_000], LINEAR, cliffs::despawn),
        sized("timers", &[10_000, 100_000], LINEAR, cliffs::timers),
        sized("sum", &[5_000, 50_000], CONSTANT, cliffs::sum),
        sized("origin", &[100_000, 1_000_000], CONSTANT, cliffs::origin),
        sized("wide", &[100, 1_000], CONSTANT, cliffs::wide),
    ]);
    jobs.into_iter().map(|entries| group("cliffs", allocating(entries))).collect()
}
