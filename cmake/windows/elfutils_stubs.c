/* The functions that elfutils calls, and that neither MinGW nor the compiled part of elfutils defines. */
#include <config.h>

void* memrchr(const void* memory, int value, size_t size) {
    while (size-- != 0) {
        if (((const unsigned char*)memory)[size] == (unsigned char)value) return (char*)memory + size;
    }
    return NULL;
}

char* stpcpy(char* destination, const char* source) { return strcpy(destination, source) + strlen(source); }

/* Supplementary and split debug files and call frame information are not read. */
void* dwarf_getalt(void* dwarf) { return NULL; }
void* __libdw_find_split_unit(void* unit) { return NULL; }
void __libdw_destroy_frame_cache(void* cache) {}
