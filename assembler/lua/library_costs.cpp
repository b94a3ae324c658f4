// Estimates the cost of Lua library calls before they run, so that the instruction limit also applies to them.
#include "assembler/lua/library_costs.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <lua.hpp>
#include <string_view>
#include <utility>
#include <vector>

namespace wick::assembler::lua {
namespace {

/// Simulates pattern matching, as section 6.4.1 of the Lua manual defines it, to count the steps. It stops at a
/// malformed pattern item, for which Lua itself will raise the error.
class PatternSimulator {
public:
    PatternSimulator(std::string_view subject, std::string_view pattern, i64 max_steps)
        : subject_(subject), pattern_(pattern), max_steps_(max_steps) {}

    /// Returns the steps needed to find up to `match_count` matches from `start`, plus `steps_per_match` for each.
    i64 count_steps(std::size_t start, i64 match_count, bool may_anchor, i64 steps_per_match) {
        const bool anchored = may_anchor && pattern_.starts_with('^');
        for (std::size_t last_end = none; start <= subject_.size() && match_count > 0 && can_continue();) {
            captures_.clear();
            const std::size_t end = match_pattern(start, anchored ? 1 : 0, 0);
            if (end == none || end == last_end) {
                ++start;
            } else {
                start = last_end = end;
                steps_ += steps_per_match;
                --match_count;
            }
            if (anchored) break;
        }
        return steps_;
    }

private:
    static constexpr std::size_t none = std::string_view::npos;
    /// The recursion limit, which is higher than Lua's own.
    static constexpr int max_depth = 256;

    struct Capture {
        std::size_t start = none;  ///< `none` for the position capture `()`
        std::size_t end = none;
    };

    bool can_continue() const { return !malformed_ && steps_ <= max_steps_; }
    std::size_t mark_malformed() {
        malformed_ = true;
        return none;
    }
    char get_pattern_char(std::size_t item) const { return item < pattern_.size() ? pattern_[item] : '\0'; }

    /// Returns the end of the class `x`, `%x` or `[set]` at `item`. It exceeds the pattern's size if the class is
    /// unterminated.
    std::size_t find_class_end(std::size_t item) const {
        if (pattern_[item] != '[') return item + (pattern_[item] == '%' ? 2 : 1);
        item += get_pattern_char(item + 1) == '^' ? 2 : 1;
        do {
            item += get_pattern_char(item) == '%' ? 2 : 1;
        } while (item < pattern_.size() && pattern_[item] != ']');
        return item + 1;
    }

    static bool is_escaped_class(u8 c, u8 letter) {
        const auto apply_negation = [&](int is_match) { return (is_match != 0) != (std::isupper(letter) != 0); };
        switch (std::tolower(letter)) {
        case 'a': return apply_negation(std::isalpha(c));
        case 'c': return apply_negation(std::iscntrl(c));
        case 'd': return apply_negation(std::isdigit(c));
        case 'g': return apply_negation(std::isgraph(c));
        case 'l': return apply_negation(std::islower(c));
        case 'p': return apply_negation(std::ispunct(c));
        case 's': return apply_negation(std::isspace(c));
        case 'u': return apply_negation(std::isupper(c));
        case 'w': return apply_negation(std::isalnum(c));
        case 'x': return apply_negation(std::isxdigit(c));
        case 'z': return apply_negation(c == 0 ? 1 : 0);
        default: return c == letter;
        }
    }

    bool is_in_class(u8 c, std::string_view members) {
        steps_ += std::ssize(members);
        if (members[0] == '%') return is_escaped_class(c, members[1]);
        if (members[0] != '[') return members[0] == '.' || static_cast<u8>(members[0]) == c;
        const bool inverted = members[1] == '^';
        for (std::size_t position = inverted ? 2 : 1; position + 1 < members.size(); ++position) {
            const u8 first = members[position];
            if (first == '%') {
                if (is_escaped_class(c, members[++position])) return !inverted;
                continue;
            }
            if (members[position + 1] == '-' && position + 3 < members.size()) position += 2;
            if (first <= c && c <= static_cast<u8>(members[position])) return !inverted;
        }
        return inverted;
    }

    /// Matches the pattern from `item` against the subject from `position`. Returns the end of the match, or `none`.
    std::size_t match_pattern(std::size_t position, std::size_t item, int depth) {
        if (depth > max_depth) return mark_malformed();
        for (steps_ += 2; position != none && can_continue(); ++steps_) {
            if (item == pattern_.size()) return position;
            const char first = pattern_[item], escaped = first == '%' ? get_pattern_char(item + 1) : '\0';
            if (first == '(' || first == ')') return match_capture(position, item, depth);
            if (first == '$' && item + 1 == pattern_.size()) return position == subject_.size() ? position : none;
            if (escaped == 'b' || (escaped >= '0' && escaped <= '9')) {
                position = escaped == 'b' ? match_balanced(position, item + 2)
                                          : match_back_reference(position, static_cast<std::size_t>(escaped - '1'));
                item += escaped == 'b' ? 4 : 2;
                continue;
            }
            if (escaped == 'f' && get_pattern_char(item += 2) != '[') return mark_malformed();
            const std::size_t after = find_class_end(item);
            if (after > pattern_.size()) return mark_malformed();
            const std::string_view members = pattern_.substr(item, after - item);
            item = after;
            if (escaped == 'f') {
                const bool was_in = is_in_class(position == 0 ? '\0' : subject_[position - 1], members);
                if (was_in || !is_in_class(position == subject_.size() ? '\0' : subject_[position], members))
                    return none;
            } else if (const char quantifier = get_pattern_char(item);
                       quantifier != '*' && quantifier != '+' && quantifier != '-' && quantifier != '?') {
                position = is_class_match(position, members) ? position + 1 : none;
            } else if (!is_class_match(position, members)) {
                if (quantifier == '+') return none;
                ++item;
            } else if (quantifier != '?') {
                return match_repetition(members, position, item, depth);
            } else if (const std::size_t end = match_pattern(position + 1, ++item, depth + 1); end != none) {
                return end;
            }
        }
        return none;
    }

    bool is_class_match(std::size_t position, std::string_view members) {
        return position < subject_.size() && can_continue() && is_in_class(subject_[position], members);
    }

    /// Matches a repeated class and the rest of the pattern. `quantifier` is the index of the `*`, `+` or `-`.
    std::size_t match_repetition(std::string_view members, std::size_t position, std::size_t quantifier, int depth) {
        std::size_t end = none, stop = position;
        if (pattern_[quantifier] == '-') {
            while ((end = match_pattern(stop, quantifier + 1, depth + 1)) == none && is_class_match(stop, members))
                ++stop;
            return end;
        }
        while (is_class_match(stop, members)) ++stop;
        const std::size_t min_end = position + (pattern_[quantifier] == '+' ? 1 : 0);
        while ((end = match_pattern(stop, quantifier + 1, depth + 1)) == none && stop > min_end && can_continue())
            --stop;
        return end;
    }

    std::size_t match_capture(std::size_t position, std::size_t item, int depth) {
        if (pattern_[item] == '(') {
            const bool is_position = get_pattern_char(item + 1) == ')';
            captures_.push_back(is_position ? Capture{none, 0} : Capture{position});
            const std::size_t end = match_pattern(position, item + (is_position ? 2 : 1), depth + 1);
            if (end == none) captures_.pop_back();
            return end;
        }
        std::size_t open = captures_.size();
        while (open > 0 && captures_[open - 1].end != none) --open;
        if (open == 0) return mark_malformed();
        captures_[open - 1].end = position;
        const std::size_t end = match_pattern(position, item + 1, depth + 1);
        if (end == none) captures_[open - 1].end = none;
        return end;
    }

    std::size_t match_balanced(std::size_t position, std::size_t pair) {
        if (pair + 2 > pattern_.size()) return mark_malformed();
        if (position == subject_.size() || subject_[position] != pattern_[pair]) return none;
        for (i64 open = 1; ++position < subject_.size(); ++steps_) {
            open += subject_[position] == pattern_[pair + 1] ? -1 : subject_[position] == pattern_[pair] ? 1 : 0;
            if (open == 0) return position + 1;
        }
        return none;
    }

    std::size_t match_back_reference(std::size_t position, std::size_t index) {
        if (index >= captures_.size() || captures_[index].end == none) return mark_malformed();
        const auto [start, end] = captures_[index];
        if (start == none) return none;
        steps_ += static_cast<i64>(end - start) / 32;
        return subject_.substr(position).starts_with(subject_.substr(start, end - start)) ? position + end - start
                                                                                          : none;
    }

    std::string_view subject_;
    std::string_view pattern_;
    std::vector<Capture> captures_;
    i64 steps_ = 0;
    i64 max_steps_;
    bool malformed_ = false;
};

std::string_view get_string_argument(lua_State* lua, int index) {
    std::size_t size = 0;
    const char* characters = luaL_checklstring(lua, index, &size);
    return {characters, size};
}

/// Returns the optional third argument as a zero-based index.
std::size_t get_search_start(lua_State* lua) {
    const lua_Integer argument = luaL_optinteger(lua, 3, 1), size = std::ssize(get_string_argument(lua, 1));
    return static_cast<std::size_t>(argument > 0                        ? argument - 1
                                    : argument == 0 || argument < -size ? 0
                                                                        : size + argument);
}

PatternSimulator make_simulator(lua_State* lua, i64 max_steps) {
    return {get_string_argument(lua, 1), get_string_argument(lua, 2), max_steps};
}

i64 count_match_steps(lua_State* lua, i64 max_steps) {
    return make_simulator(lua, max_steps).count_steps(get_search_start(lua), 1, true, 0);
}

i64 count_find_steps(lua_State* lua, i64 max_steps) {
    const std::string_view subject = get_string_argument(lua, 1), needle = get_string_argument(lua, 2);
    if (lua_toboolean(lua, 4) == 0 && needle.find_first_of("^$*+?.([%-") != std::string_view::npos) {
        return count_match_steps(lua, max_steps);
    }
    i64 steps = 0;
    for (std::size_t position = get_search_start(lua); !needle.empty() && steps <= max_steps; ++position) {
        const std::size_t start = std::exchange(position, subject.find(needle.front(), position));
        steps += static_cast<i64>(std::max(std::min(position, subject.size()), start) - start) / 64;
        if (position == std::string_view::npos || subject.substr(position).starts_with(needle)) break;
        steps += 2 + std::ssize(needle) / 32;
    }
    return steps;
}

i64 count_gmatch_steps(lua_State* lua, i64 max_steps) {
    return make_simulator(lua, max_steps).count_steps(get_search_start(lua), LUA_MAXINTEGER, false, 0);
}

i64 count_gsub_steps(lua_State* lua, i64 max_steps) {
    const i64 steps_per_match = lua_type(lua, 3) == LUA_TSTRING ? std::ssize(get_string_argument(lua, 3)) : 0;
    return make_simulator(lua, max_steps)
        .count_steps(0, luaL_optinteger(lua, 4, LUA_MAXINTEGER), true, steps_per_match);
}

i64 get_clamped_distance(i64 max_steps, lua_Integer from, lua_Integer to) {
    return to < from ? 0
                     : static_cast<i64>(std::min<u64>(static_cast<u64>(to) - static_cast<u64>(from), max_steps + 1));
}

/// Counts only repetitions of an empty string; the memory limit bounds all others.
i64 count_rep_steps(lua_State* lua, i64 max_steps) {
    const bool is_empty =
        get_string_argument(lua, 1).empty() && (lua_isnoneornil(lua, 3) || get_string_argument(lua, 3).empty());
    return is_empty ? get_clamped_distance(max_steps, 0, luaL_checkinteger(lua, 2)) : 0;
}

i64 count_move_steps(lua_State* lua, i64 max_steps) {
    return get_clamped_distance(max_steps, luaL_checkinteger(lua, 2), luaL_checkinteger(lua, 3));
}

/// Counts the elements that `table.insert` or `table.remove` moves when it has `ArgumentCount` arguments.
template <int ArgumentCount>
i64 count_shift_steps(lua_State* lua, i64 max_steps) {
    if (lua_gettop(lua) < ArgumentCount || !lua_istable(lua, 1) || lua_isnil(lua, 2)) return 0;
    return get_clamped_distance(max_steps, luaL_checkinteger(lua, 2), luaL_len(lua, 1));
}

/// Counts the bytes of the first argument, for a function that may scan all of them without allocating memory.
i64 count_scan_steps(lua_State* lua, i64 /*max_steps*/) {
    return lua_type(lua, 1) == LUA_TSTRING ? std::ssize(get_string_argument(lua, 1)) / 4 : 0;
}

/// A full collection visits the whole heap. Each kibibyte counts as 16 instructions.
i64 count_collection_steps(lua_State* lua, i64 /*max_steps*/) {
    const bool is_full = lua_isnoneornil(lua, 1) || get_string_argument(lua, 1) == "collect";
    return is_full ? i64{16} * lua_gc(lua, LUA_GCCOUNT) : 0;
}

constexpr auto unbounded_functions = std::to_array<UnboundedFunction>({
    {"_G", "collectgarbage", count_collection_steps},
    {"_G", "load", count_scan_steps},
    {"_G", "tonumber", count_scan_steps},
    {"utf8", "len", count_scan_steps},
    {"string", "find", count_find_steps},
    {"string", "match", count_match_steps},
    {"string", "gmatch", count_gmatch_steps},
    {"string", "gsub", count_gsub_steps},
    {"string", "rep", count_rep_steps},
    {"table", "move", count_move_steps},
    {"table", "insert", count_shift_steps<3>},
    {"table", "remove", count_shift_steps<2>},
});

}  // namespace

std::span<const UnboundedFunction> get_unbounded_functions() { return unbounded_functions; }

i64 estimate_comparison_cost(lua_State* lua, const lua_Debug& frame) {
    constexpr std::size_t max_string_count = 8;
    std::vector<std::string_view> strings;
    std::size_t block_count = 0;
    for (int index = 1; strings.size() < max_string_count && lua_getlocal(lua, &frame, index) != nullptr; ++index) {
        const std::string_view text = lua_type(lua, -1) == LUA_TSTRING ? get_string_argument(lua, -1) : "";
        lua_pop(lua, 1);
        if (text.size() < long_string_size || std::ranges::contains(strings, text.data(), &std::string_view::data))
            continue;
        for (const std::string_view other : strings) {
            std::size_t size = 0;
            while (size + long_string_size <= text.size() &&
                   text.substr(size, long_string_size) == other.substr(size, long_string_size))
                size += long_string_size;
            block_count = std::max(block_count, size / long_string_size);
        }
        strings.push_back(text);
    }
    return static_cast<i64>(block_count);
}

}  // namespace wick::assembler::lua
