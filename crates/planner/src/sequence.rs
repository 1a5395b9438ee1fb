//! Finds the tabs that are already in order, so that only the others move.

/// The items of a longest run whose ranks rise, gaps allowed. Takes O(n log n).
pub(crate) fn longest_rising<T: Copy>(ranked: impl IntoIterator<Item = (T, usize)>) -> Vec<T> {
    let ranked: Vec<(T, usize)> = ranked.into_iter().collect();
    // `ends[n]` is the lowest-ranked last item of any rising run of n + 1 items.
    let mut ends: Vec<usize> = Vec::new();
    let mut previous = Vec::with_capacity(ranked.len());
    for (item, &(_, rank)) in ranked.iter().enumerate() {
        let length = ends.partition_point(|&end| ranked[end].1 < rank);
        previous.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        match ends.get_mut(length) {
            Some(end) => *end = item,
            None => ends.push(item),
        }
    }
    let backwards = std::iter::successors(ends.last().copied(), |&item| previous[item]);
    let mut run: Vec<T> = backwards.map(|item| ranked[item].0).collect();
    run.reverse();
    run
}
