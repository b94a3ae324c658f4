#include "support/platform/process.hpp"

#include <fcntl.h>
#include <io.h>

#include <algorithm>
#include <bit>
#include <cstdio>

#include "support/platform/windows/win32.hpp"

/// Makes MinGW's start-up code expand wildcards in the arguments, which cmd and PowerShell leave to the program.
extern "C" {
int _dowildcard = -1;
}

namespace wick {

void initialize_process() {
    for (std::FILE* const stream : {stdin, stdout, stderr}) ::_setmode(fileno(stream), O_BINARY);
    std::setvbuf(stderr, nullptr, _IONBF, 0);  // it would be buffered when redirected
    ::_set_fmode(O_BINARY);                    // for the files of Lua scripts
}

int count_available_cores() {
    DWORD_PTR process_mask = 0, system_mask = 0;
    ::GetProcessAffinityMask(::GetCurrentProcess(), &process_mask, &system_mask);
    return std::max(1, std::popcount(process_mask));
}

}  // namespace wick
