#pragma once

#include <algorithm>
#include <array>

#include "support/bytes.hpp"

namespace wick::bench::firmware::tos {

/// The function numbers of the GEMDOS in TOS 1.04 and 1.62.
enum class GemdosCall : u16 {
    pterm0 = 0x00,
    cconin = 0x01,
    cconout = 0x02,
    cauxin = 0x03,
    cauxout = 0x04,
    cprnout = 0x05,
    crawio = 0x06,
    crawcin = 0x07,
    cnecin = 0x08,
    cconws = 0x09,
    cconrs = 0x0A,
    cconis = 0x0B,
    dsetdrv = 0x0E,
    cconos = 0x10,
    cprnos = 0x11,
    cauxis = 0x12,
    cauxos = 0x13,
    dgetdrv = 0x19,
    fsetdta = 0x1A,
    super = 0x20,
    tgetdate = 0x2A,
    tsetdate = 0x2B,
    tgettime = 0x2C,
    tsettime = 0x2D,
    fgetdta = 0x2F,
    sversion = 0x30,
    ptermres = 0x31,
    dfree = 0x36,
    dcreate = 0x39,
    ddelete = 0x3A,
    dsetpath = 0x3B,
    fcreate = 0x3C,
    fopen = 0x3D,
    fclose = 0x3E,
    fread = 0x3F,
    fwrite = 0x40,
    fdelete = 0x41,
    fseek = 0x42,
    fattrib = 0x43,
    fdup = 0x45,
    fforce = 0x46,
    dgetpath = 0x47,
    malloc = 0x48,
    mfree = 0x49,
    mshrink = 0x4A,
    pexec = 0x4B,
    pterm = 0x4C,
    fsfirst = 0x4E,
    fsnext = 0x4F,
    frename = 0x56,
    fdatime = 0x57,
};

/// Returns whether the first argument of `function` is a path.
constexpr bool is_path_call(GemdosCall function) {
    using enum GemdosCall;
    return std::ranges::contains(std::array{dcreate, ddelete, dsetpath, fcreate, fopen, fdelete, fattrib, fsfirst},
                                 function);
}

}  // namespace wick::bench::firmware::tos
