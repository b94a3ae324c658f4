; Macros that give a routine the cycle count and the stack depth of Sinclair's. They change no register and no flag.
; rom_differential_test.cpp checks their arguments.

; Takes `cycles` T-states: a multiple of 4, or any number from 27. From 400, it uses two bytes of stack.
        macro spend cycles
        if cycles >= 400
        push bc
.left = cycles-21
        dup (.left-50)/3317
        ld b,255
        djnz $
.left = .left-3317
        edup
        ld b,(.left-36)/13
        djnz $
        pop bc
        spend_inline 34+(.left-36)%13
        else
        spend_inline cycles
        endif
        endm

        macro spend_inline count
.rest = (count)
        if .rest&1
        jr c,$+2
        jr nc,$+2
.rest = .rest-19
        endif
        if .rest&2
        jp $+3
.rest = .rest-10
        endif
        assert .rest >= 0
        dup .rest/12
        jr $+2
        edup
        dup .rest%12/4
        nop
        edup
        endm

; Overwrites `size` bytes below SP, in 21 T-states for each word.
        macro use_stack size
        dup size/2
        push bc
        edup
        dup size/2
        pop bc
        edup
        endm
