#include "bench/firmware/tos/host_drive.hpp"

#include "bench/firmware/tos/gemdos_calls.hpp"

namespace wick::bench::firmware::tos {
namespace {

bool is_host_drive_current(Guest& guest, u32 basepage) {
    return guest.read_byte(basepage + basepage_current_drive) == HostDrive::drive_number;
}

}  // namespace

bool HostDrive::contains_path(Guest& guest, u32 basepage, u32 address) {
    const std::string path = guest.read_string(address);
    if (path.size() >= 2 && path[1] == ':') return to_upper(path[0]) == 'A' + drive_number;
    const bool is_device_name = path.size() == 4 && path[3] == ':';
    return !is_device_name && is_host_drive_current(guest, basepage);
}

bool HostDrive::claim_call(SystemCall call, u32 basepage) {
    const auto claim_path = [&] { return contains_path(call, basepage, call.read_long_argument()); };
    const auto claim_handle = [&] { return call.read_signed_argument() >= first_handle; };
    switch (const auto function = static_cast<GemdosCall>(call.read_word_argument())) {
    case GemdosCall::frename: call.read_word_argument(); return claim_path();
    case GemdosCall::fclose:
    case GemdosCall::fread:
    case GemdosCall::fwrite: return claim_handle();
    case GemdosCall::fseek:
    case GemdosCall::fdatime: call.read_long_argument(); return claim_handle();
    case GemdosCall::fforce:
        call.read_word_argument();
        if (claim_handle())
            call.throw_unsupported("wick does not implement Fforce to a file on drive C under a TOS image");
        return false;
    case GemdosCall::dfree:
    case GemdosCall::dgetpath: {
        call.read_long_argument();
        const u32 number = call.read_word_argument();
        return number == 0 ? is_host_drive_current(call, basepage) : number - 1 == drive_number;
    }
    case GemdosCall::fsfirst: {
        const u32 transfer_area = call.read_long(basepage + basepage_transfer_area);
        transfer_areas_.erase(transfer_area);
        return claim_path() && transfer_areas_.insert(transfer_area).second;
    }
    case GemdosCall::fsnext: return transfer_areas_.contains(call.read_long(basepage + basepage_transfer_area));
    default: return is_path_call(function) && claim_path();
    }
}

}  // namespace wick::bench::firmware::tos
