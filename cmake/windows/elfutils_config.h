/* The configuration of elfutils for MinGW, with the parts of glibc that its headers use. See also elfutils_stubs.c. */
#pragma once

#include <errno.h>
#include <malloc.h>
#include <stdint.h>
#include <string.h>
#include <sys/cdefs.h>
#include <sys/param.h>
#include <sys/types.h>

#define HAVE_DECL_MEMPCPY 1
#define HAVE_DECL_MEMRCHR 1
#define HAVE_ERROR_H 1
#define HAVE_FALLTHROUGH 1
#define HAVE_GCC_STRUCT 1
#define HAVE_STDATOMIC_H 1

#define __BEGIN_DECLS
#define __END_DECLS
#define __BYTE_ORDER BYTE_ORDER
#define __LITTLE_ENDIAN LITTLE_ENDIAN
#define __BIG_ENDIAN BIG_ENDIAN
#define bswap_16 __builtin_bswap16
#define bswap_32 __builtin_bswap32
#define bswap_64 __builtin_bswap64
#define be64toh __builtin_bswap64
#define htobe64 __builtin_bswap64
#define error(status, ...) exit(status) /* only when memory is exhausted */
#define dgettext(domain, text) (text)
#define sysconf(name) 4096 /* only the page size is requested */
typedef unsigned uid_t, gid_t;

/* wick passes the file in memory, so the calls that take a file descriptor are unreachable. */
#define MAP_FAILED ((void*)-1)
#define mmap(...) MAP_FAILED
#define munmap(...) (-1)
#define fcntl(...) (-1)
#define pread(...) (errno = ENOSYS, -1)
#define pwrite(...) (errno = ENOSYS, -1)
#define realpath(...) NULL

void* memrchr(const void* memory, int value, size_t size);
char* stpcpy(char* destination, const char* source);
void tdestroy(void* root, void (*free_key)(void*));

#include <eu-config.h>
