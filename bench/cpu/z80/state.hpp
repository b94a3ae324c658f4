// The Z80's registers and its cycle counter.
#pragma once

#include <array>

#include "support/bytes.hpp"

// The core is fast only if each opcode handler is fully inlined. With sanitizers that takes minutes to compile, so
// those builds define WICK_Z80_CALLS.
#ifdef WICK_Z80_CALLS
#define WICK_Z80_INLINE inline
#else
#define WICK_Z80_INLINE [[gnu::always_inline]] inline
#endif

namespace wick::bench::cpu::z80 {

/// The 8-bit registers that form pairs. The first six have their opcode encodings. A pair is identified by its high
/// byte.
enum ByteRegister : u8 { B, C, D, E, H, L, IXH, IXL, IYH, IYL };
constexpr ByteRegister BC = B, DE = D, HL = H, IX = IXH, IY = IYH;

/// The property of the last instruction that affects the acceptance of an interrupt after it.
enum class Boundary : u8 {
    normal,
    after_ei,
    after_iff2_read,  ///< LD A,I or LD A,R
    after_dd,         ///< in a chain of prefixes
    after_fd,
};

/// Each 8-bit register occupies a u32, because store forwarding fails on a 16-bit load after two 8-bit stores.
struct State {
    std::array<u32, 10> byte_registers{};
    std::array<u32, 6> shadow_registers{};  ///< B' to L'
    u32 a = 0, f = 0, shadow_af = 0;
    u32 pc = 0;  ///< the address after the HALT while `halted` is true
    u32 sp = 0;
    u32 memptr = 0;
    u32 i = 0, r = 0;
    u8 q = 0;  ///< F if the last instruction computed it, else 0
    u8 interrupt_mode = 0;
    bool iff1 = false, iff2 = false;
    bool is_halted = false;
    Boundary boundary = Boundary::normal;

    WICK_Z80_INLINE u32 get_pair(ByteRegister high) const {
        return byte_registers[high] << 8 | byte_registers[high + 1];
    }
    WICK_Z80_INLINE void set_pair(ByteRegister high, u32 value) {
        byte_registers[high] = value >> 8 & 0xFF;
        byte_registers[high + 1] = value & 0xFF;
    }

    u32 get_shadow_pair(ByteRegister high) const { return shadow_registers[high] << 8 | shadow_registers[high + 1]; }
    void set_shadow_pair(ByteRegister high, u32 value) {
        shadow_registers[high] = value >> 8 & 0xFF;
        shadow_registers[high + 1] = value & 0xFF;
    }

    /// Returns the value of R after `fetches` opcode fetches, which increment only its low seven bits.
    WICK_Z80_INLINE static u32 advance_refresh(u32 r, u32 fetch_count) {
        return (r & 0x80) | ((r + fetch_count) & 0x7F);
    }

    bool is_in_prefix_chain() const { return boundary >= Boundary::after_dd; }
    bool can_accept_interrupt() const { return iff1 && boundary != Boundary::after_ei && !is_in_prefix_chain(); }
};

/// The time within one slice of a run. The high 16 bits count T-states up to `deadline`, and the low 16 bits count
/// opcode fetches for R. One addition therefore updates both counts, and its sign shows the end of the slice.
class Clock {
public:
    static constexpr u32 deadline = 0x8000;
    /// Without tail-call optimisation, each instruction of a slice uses a host stack frame.
#ifdef WICK_Z80_CALLS
    static constexpr u32 max_slice_length = 0x100;
#else
    static constexpr u32 max_slice_length = 0x4000;
#endif

    /// The packed counts as a scalar, for passing in a host register.
    enum class Packed : u32 {};

    explicit Clock(u32 slice) : packed_((deadline - slice) << 16) {}
    WICK_Z80_INLINE explicit Clock(Packed packed) : packed_(static_cast<u32>(packed)) {}
    WICK_Z80_INLINE Packed get_packed() const { return Packed{packed_}; }

    WICK_Z80_INLINE u32 get_time() const { return packed_ >> 16; }
    WICK_Z80_INLINE u32 get_fetch_count() const { return packed_ & 0xFFFF; }
    WICK_Z80_INLINE bool is_expired() const { return static_cast<i32>(packed_) < 0; }

    WICK_Z80_INLINE void advance(u32 cycles) { packed_ += cycles << 16; }
    WICK_Z80_INLINE void count_fetch() { packed_ += (4 << 16) + 1; }

private:
    u32 packed_;
};

}  // namespace wick::bench::cpu::z80
