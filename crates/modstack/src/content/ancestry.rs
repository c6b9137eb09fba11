//! The order in which definitions that extend one another are worked out.

/// The places below `count`, each after that of its `parent`.
///
/// Also gives each cycle: the definition whose `extends` closes it, which the order takes to have no parent, and the
/// path round it by `name`.
pub(super) fn parents_first<'n>(
    count: usize,
    parent: impl Fn(usize) -> Option<usize>,
    name: impl Fn(usize) -> &'n str,
) -> (Vec<usize>, Vec<(usize, String)>) {
    let (mut order, mut cycles, mut reached_from) =
        (Vec::with_capacity(count), Vec::new(), vec![None; count]);
    for start in 0..count {
        let (first, mut next) = (order.len(), Some(start));
        while let Some(place) = next.filter(|&place| reached_from[place].is_none()) {
            reached_from[place] = Some(start);
            order.push(place);
            next = parent(place);
        }
        let chain = &mut order[first..];
        if let Some((again, &last)) =
            next.filter(|&place| reached_from[place] == Some(start)).zip(chain.last())
        {
            let cycle = chain.iter().skip_while(|&&place| place != again).chain([&again]);
            cycles.push((last, cycle.map(|&place| name(place)).collect::<Vec<_>>().join(" → ")));
        }
        chain.reverse();
    }
    (order, cycles)
}
