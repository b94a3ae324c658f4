#pragma once

#include <deque>

#include "assembler/z80/device.hpp"
#include "assembler/z80/dialect_context.hpp"
#include "assembler/z80/outputs.hpp"
#include "linker/object/program.hpp"

namespace wick::assembler::z80 {

/// Maps emitted bytes to addresses and pages. Each change of address or paging starts a new engine section. Bytes are
/// copied to the device and to the open output files lazily, by `flush_bytes`.
class Memory {
public:
    /// The page numbers that sjasmplus gives a label when there is no device, and when it is outside the address space.
    static constexpr i64 no_device_page = 0x7F00, outside_page = 0x7F80;

    /// `end_contiguous_range` is called before ORG or SECTION changes the storage address.
    Memory(engine::Assembler& assembler, DialectContext& dialect, Outputs& outputs,
           std::function<void()> end_contiguous_range)
        : assembler_(assembler),
          dialect_(dialect),
          outputs_(outputs),
          end_contiguous_range_(std::move(end_contiguous_range)) {}

    void begin_pass();
    void end_pass();
    /// Splits sections at bank boundaries, and assigns each its bank.
    void finalize_sections();
    void handle_limit_overflow(u32 size);
    /// Copies the bytes emitted since the last flush to the device and the open files.
    void flush_bytes();

    void set_address(i64 address);
    void decrease_address(u32 size);
    /// Advances by `size` bytes. Output files receive zeros, and device memory is unchanged.
    void skip_bytes(u32 size);
    void align_address(u32 boundary, std::optional<u8> fill);
    void begin_displacement(i64 address, std::optional<i64> page);
    void end_displacement();
    bool is_displaced() const { return displaced_; }
    /// Selects a section that the linker places, and creates it if its name is new.
    void enter_section(linker::object::Section requested, bool has_attributes);
    /// Returns whether any named section other than bss has bytes.
    bool has_unplaced_bytes();

    /// Returns the address at which the next byte is stored, ignoring DISP.
    Value get_storage_address() const;
    void set_entry(Value address);
    std::optional<u16> get_entry() const { return entry_; }

    void define_device(Device device);
    void select_device(const std::string& name, std::optional<i64> ramtop);
    const Device* get_device() const { return device_; }
    /// Flushes and returns the device. Throws Error, naming `directive`, if there is none.
    Device& require_device(std::string_view directive);
    /// Records that a line needed a device. If the source has exactly one DEVICE, the next pass applies it from line 1.
    void record_missing_device() { was_device_missing_ = true; }
    /// Returns whether there is a device to page. Otherwise reports the quirk `no-device`.
    bool check_paging();
    void set_page(u32 slot, i64 page, std::optional<Device::OverflowAction> overflow_action = std::nullopt);
    /// Returns whether `check_statement` must follow each statement: in a bss section, or when a slot has MMU's `n`
    /// option.
    bool needs_statement_checks() const { return in_bss_ || (device_ != nullptr && device_->has_wrapping_slot()); }
    void check_statement();

    i64 get_page(i64 address) const;
    i64 get_label_page(i64 address) const {
        return displaced_ && displaced_page_ ? *displaced_page_ : get_page(address);
    }
    i64 get_current_page() const { return get_label_page(get_storage_address().number); }
    Bank to_bank(i64 address, i64 page) const;
    /// Reads `size` bytes of device memory from `address`, with the current paging.
    Bytes read_bytes(u32 address, u32 size);
    /// Reads a little-endian value of `size` bytes, 1 or 2.
    u16 read_value(u32 address, u32 size);
    /// Returns the ranges of a Spectrum's RAM that the source has written.
    std::vector<linker::object::Segment> get_written_segments();

private:
    /// A contiguous range of one section that lies in one bank.
    struct BankRange {
        u32 section, offset, size, address;
        Bank bank;
    };
    struct DeviceSelection {
        std::string name;
        std::optional<i64> ramtop;
    };
    enum class Limit : u8 { address_space_size, overlap, slot_error, slot_warning };

    void start_section(i64 storage_address, i64 run_address);
    void restart_section();
    void synchronize_selected_section();
    void update_parse_state();
    void check_fixed_sections();
    bool has_fixed_address() const;
    u32 flush_slot_bytes(u32 size, bool preserves_memory);
    void flush_bytes(bool preserves_memory);
    u64 to_byte_key(u32 address) const;
    void mark_written(u64 start, u64 end);
    std::optional<u32> find_next_written(u32 address) const;
    void update_end_address(bool ignores_slots_and_overlaps);
    void enter_device(const DeviceSelection& selection);

    engine::Assembler& assembler_;
    DialectContext& dialect_;
    Outputs& outputs_;
    std::function<void()> end_contiguous_range_;
    u32 flushed_ = 0;  ///< the offset of the first unflushed byte in the selected section
    u32 address_ = 0;  ///< the storage address of the first unflushed byte
    bool displaced_ = false;
    std::optional<i64> displaced_page_;
    bool wrapped_ = false;
    bool in_bss_ = false;
    Limit limit_ = Limit::address_space_size;
    std::vector<BankRange> bank_ranges_;
    std::map<u64, u64> written_;  ///< maps the start of each written range to its end; see to_byte_key
    std::map<std::string, u32> named_sections_;
    std::optional<u16> entry_;

    std::deque<Device> devices_;
    Device* device_ = nullptr;
    u64 device_key_ = 0;
    std::vector<Device> user_devices_;
    std::vector<DeviceSelection> selections_;  ///< the DEVICE directives of the current pass
    std::optional<DeviceSelection> only_selection_;
    bool was_device_missing_ = false;
};

}  // namespace wick::assembler::z80
