#include "bench/testing/compared_routine.hpp"

#include <algorithm>
#include <array>

#include "bench/debug/instruction.hpp"

namespace wick::bench::testing {

ComparedRoutine::ComparedRoutine(std::string routine_name, TestFixture& routine_fixture,
                                 const AddressTranslation* translation)
    : name(std::move(routine_name)),
      fixture(routine_fixture),
      machine(routine_fixture.session.get_machine()),
      to_other_build(translation),
      effects(routine_fixture.session.get_cpu()) {
    fixture.request.call_observers.push_back(&effects);
    fixture.enable_device_log();
    fixture.enable_sound_recording();
}

bool ComparedRoutine::is_corresponding_value(u32 value, u32 other_value) const {
    if (value == other_value) return true;
    if (to_other_build == nullptr || value > debug::get_address_mask(fixture.session.get_cpu())) return false;
    // A pointer that has traversed a buffer is one byte outside it.
    return std::ranges::any_of(std::array{0U, 1U, ~0U}, [&](u32 offset) {
        const u32 address = (value - offset) & debug::get_address_mask(fixture.session.get_cpu());
        const std::optional<LinearAddress> counterpart = find_counterpart(machine.translate_address(address));
        return counterpart && fixture.session.get_symbols().to_cpu_address(*counterpart) + offset == other_value;
    });
}

std::string format_value_difference(std::string_view location, const ComparedRoutine& tested, std::string_view actual,
                                    const ComparedRoutine& reference, std::string_view expected) {
    return fmt::format("{} is {} after {}, but {} after {}", location, actual, tested.name, expected, reference.name);
}

}  // namespace wick::bench::testing
