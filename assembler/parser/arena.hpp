#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace wick::assembler::parser {

/// A bump allocator for small objects that share one lifetime. It runs no destructors.
class Arena {
public:
    template <typename T, typename... Args>
    T* make(Args&&... args) {
        static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= alignment);
        return new (allocate(sizeof(T))) T(std::forward<Args>(args)...);
    }

    template <typename T>
    std::span<T> make_array(std::size_t count) {
        static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= alignment);
        T* items = static_cast<T*>(allocate(sizeof(T) * count));
        std::uninitialized_value_construct_n(items, count);
        return {items, count};
    }

    template <typename T>
    std::span<const T> copy(std::span<const T> items) {
        static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= alignment);
        T* copies = static_cast<T*>(allocate(items.size_bytes()));
        std::uninitialized_copy(items.begin(), items.end(), copies);
        return {copies, items.size()};
    }
    template <typename T>
    std::span<const T> copy(const std::vector<T>& items) {
        return copy(std::span<const T>(items));
    }
    std::string_view copy(std::string_view text) { return {copy(std::span<const char>(text)).data(), text.size()}; }

    /// Frees all objects, and keeps the newest block for reuse.
    void clear();
    std::size_t size() const { return size_; }

private:
    static constexpr std::size_t alignment = 8;

    void* allocate(std::size_t size) {
        size = (size + alignment - 1) & ~(alignment - 1);
        if (size > static_cast<std::size_t>(end_ - next_)) add_block(size);
        next_ += size;
        return next_ - size;
    }
    void add_block(std::size_t min_size);

    std::vector<std::unique_ptr<std::byte[]>> blocks_;
    std::byte* next_ = nullptr;
    std::byte* end_ = nullptr;
    std::size_t size_ = 0;
};

}  // namespace wick::assembler::parser
