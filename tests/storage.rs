//! Both storage models against a naive list and against their formulas.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sliding_window_lab::storage::{AnyStorage, Event, MAX_WIDTH, Model, Storage};
use std::rc::Rc;

const MODELS: [Model; 2] = [Model::Vector, Model::Circular];

fn create_config() -> Config {
    Config {
        cases: 128,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    }
}

fn width_strategy() -> impl Strategy<Value = usize> {
    prop_oneof![Just(1), Just(2), 1..20usize]
}

fn collect_slots(storage: &AnyStorage<usize>) -> Vec<Option<usize>> {
    let mut slots = vec![None; storage.width()];
    storage
        .iter()
        .enumerate()
        .for_each(|(rank, &value)| slots[storage.slot_index(rank)] = Some(value));
    slots
}

#[derive(Clone, Debug)]
enum Action {
    Push,
    PushAll(usize),
    Evict(usize),
    Resize(usize),
}

fn actions_strategy() -> impl Strategy<Value = Vec<Action>> {
    let action = prop_oneof![
        5 => Just(Action::Push),
        2 => (0..50usize).prop_map(Action::PushAll),
        2 => (0..8usize).prop_map(Action::Evict),
        1 => (0..24usize).prop_map(Action::Resize),
    ];
    prop::collection::vec(action, 0..80)
}

proptest! {
    #![proptest_config(create_config())]

    #[test]
    fn pointers_and_costs_follow_the_formulas(w in width_strategy(), arrivals in 0..200usize) {
        let [mut vector, mut ring] = MODELS.map(|model| AnyStorage::new(model, w).unwrap());
        for n in 1..=arrivals {
            vector.push(n);
            ring.push(n);
            let length = n.min(w);
            prop_assert_eq!((vector.head(), vector.len()), (n.min(w - 1), length));
            prop_assert_eq!((ring.head(), ring.len()), (n % w, length));
            prop_assert_eq!((vector.cost().writes, ring.cost().writes), (n as u64, n as u64));
            prop_assert_eq!((vector.cost().moves, ring.cost().moves), ((n.saturating_sub(w) * (w - 1)) as u64, 0));
            for k in 0..length {
                prop_assert_eq!((vector.slot_index(k), ring.slot_index(k)), (k, (n % w + w - length + k) % w));
                prop_assert_eq!((vector.get(k), ring.get(k)), (Some(&(n - length + 1 + k)), Some(&(n - length + 1 + k))));
            }
        }
    }

    #[test]
    fn any_actions_match_a_naive_list(initial_width in width_strategy(), actions in actions_strategy()) {
        for model in MODELS {
            let (mut storage, mut list, mut width) = (AnyStorage::new(model, initial_width).unwrap(), Vec::new(), initial_width);
            let mut arrivals = 0..;
            for action in &actions {
                match *action {
                    Action::Push => {
                        list.extend(arrivals.next());
                        storage.push(list[list.len() - 1]);
                    }
                    Action::PushAll(count) => {
                        let (values, mut pushed_individually): (Vec<usize>, _) = (arrivals.by_ref().take(count).collect(), storage.clone());
                        storage.push_all(&values);
                        values.iter().for_each(|&value| pushed_individually.push(value));
                        prop_assert_eq!((collect_slots(&storage), storage.head(), storage.cost()), (collect_slots(&pushed_individually), pushed_individually.head(), pushed_individually.cost()));
                        list.extend(values);
                    }
                    Action::Evict(count) => {
                        storage.evict(count);
                        list.drain(..count.min(list.len()));
                    }
                    Action::Resize(requested_width) => {
                        let (moves, is_valid_width) = (storage.cost().moves, requested_width >= list.len().max(1));
                        prop_assert_eq!(storage.resize(requested_width).is_ok(), is_valid_width);
                        prop_assert_eq!(storage.cost().moves - moves, if is_valid_width { list.len() as u64 } else { 0 });
                        width = if is_valid_width { requested_width } else { width };
                    }
                }
                list.drain(..list.len().saturating_sub(width));
                prop_assert_eq!(storage.iter().copied().collect::<Vec<_>>(), list.clone());
                prop_assert_eq!(storage.width(), width);
            }
        }
    }

    #[test]
    fn events_and_transitions_predict_the_next_state(width in width_strategy(), arrivals in 0..70usize) {
        for model in MODELS {
            let mut storage = AnyStorage::new(model, width).unwrap();
            for value in 0..arrivals {
                let (before, mut replayed, mut moves) = (storage.clone(), collect_slots(&storage), 0);
                for event in storage.step(value) {
                    match event {
                        Event::Evict { slot, value } => prop_assert_eq!(replayed[slot].take(), Some(value)),
                        Event::Move { from, to, count } => {
                            replayed.copy_within(from..from + count, to);
                            moves += count as u64;
                        }
                        Event::Write { slot, value } => replayed[slot] = Some(value),
                        Event::Advance { head, length } => prop_assert_eq!((head, length), (storage.head(), storage.len())),
                    }
                }
                prop_assert_eq!((replayed, moves), (collect_slots(&storage), storage.cost().moves - before.cost().moves));
                for (rank, stored_value) in before.iter().enumerate() {
                    let expected = storage.iter().position(|value| value == stored_value).map(|rank| storage.configuration(rank));
                    prop_assert_eq!(before.transition(rank).to, expected);
                }
            }
        }
    }
}

#[test]
fn evicted_value_is_dropped() {
    for model in MODELS {
        let (shared, mut storage) = (Rc::new(()), AnyStorage::new(model, 3).unwrap());
        (0..10).for_each(|_| storage.push(Some(shared.clone())));
        assert_eq!(Rc::strong_count(&shared), 4);
        storage.evict(2);
        assert_eq!(Rc::strong_count(&shared), 2);
    }
}

#[test]
fn widths_are_limited() {
    for model in MODELS {
        let accepted = [0, 1, MAX_WIDTH, MAX_WIDTH + 1]
            .map(|width| AnyStorage::<u8>::new(model, width).is_ok());
        assert_eq!(accepted, [false, true, true, false]);
    }
}
