#include "editor/history/checkpoint_store.hpp"

#include <utility>

#include "tests/harness/catch.hpp"

using namespace wick;
using editor::history::CheckpointStore;

namespace {

/// Counts the checkpoints that it represents.
struct CountedValue {
    i64 count = 1;

    void merge_earlier(const CountedValue& earlier) { count += earlier.count; }
    static std::size_t get_size() { return 10; }
};

}  // namespace

TEST_CASE("a full checkpoint store keeps the first, the newest, and evenly spaced checkpoints between them") {
    CheckpointStore<i64> store({.max_count = 108, .recent_count = 8});
    for (i64 time = 0; time <= 10'000; ++time) store.add_checkpoint(time, -time);

    CHECK(store.get_entries().size() == 108);
    CHECK(store.get_entries().front().time == 0);
    i64 longest_replay = 0;
    for (i64 time = 0; time <= 10'000; ++time)
        longest_replay = std::max(longest_replay, time + store.find_at_or_before(time)->value);
    CHECK(longest_replay <= 200);
    for (i64 time = 9993; time <= 10'000; ++time) CHECK(store.find_at_or_before(time)->time == time);
    CHECK(store.find_at_or_before(-1) == nullptr);
    CHECK(store.find_after(10'000) == nullptr);
}

TEST_CASE("a checkpoint replaces those at or after its time") {
    CheckpointStore<char> store;
    for (const char name : {'a', 'b', 'c'}) store.add_checkpoint(name, name);
    store.add_checkpoint('b', 'x');
    CHECK(store.get_entries().size() == 2);
    CHECK(store.find_at_or_before('z')->value == 'x');
    CHECK(store.find_after('a')->value == 'x');
}

TEST_CASE("an evicted checkpoint is merged into its successor, and sizes are limited") {
    CheckpointStore<CountedValue> store({.recent_count = 2, .max_size = 100});
    for (i64 time = 0; time < 500; ++time) store.add_checkpoint(time, {});
    CHECK(store.get_entries().size() == 10);
    i64 previous_time = -1;
    for (const auto& [time, value] : store.get_entries())
        CHECK(value.count == time - std::exchange(previous_time, time));
}
