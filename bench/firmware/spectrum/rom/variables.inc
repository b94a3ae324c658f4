; The system variables that this ROM uses, named as in the Spectrum's manual.
printer_buffer  equ $5B00
BANKM           equ $5B5C               ; the 128K's copy of port $7FFD
keypad_timer    equ $5B89               ; counts the 128K's polls until it probes for a keypad
KSTATE          equ $5C00
LAST_K          equ $5C08
REPDEL          equ $5C09
REPPER          equ $5C0A
K_DATA          equ $5C0D
TVDATA          equ $5C0E
STRMS           equ $5C10
CHARS           equ $5C36
ERR_NR          equ $5C3A               ; IY points here
FLAGS           equ $5C3B               ; bit 0: no space before a keyword; 1: printer; 3: L mode; 4: 128 BASIC; 5: a new key
TV_FLAG         equ $5C3C               ; bit 0: the lower screen is in use; 3: the mode has changed; 5: a key clears the lower screen
ERR_SP          equ $5C3D
MODE            equ $5C41
BORDCR          equ $5C48
VARS            equ $5C4B
CHANS           equ $5C4F
CURCHL          equ $5C51
E_LINE          equ $5C59
CH_ADD          equ $5C5D
X_PTR           equ $5C5F
STKBOT          equ $5C63
STKEND          equ $5C65
BREG            equ $5C67
MEM             equ $5C68
FLAGS2          equ $5C6A               ; bit 0: the screen is not clear; 1: the printer buffer is in use; 3: CAPS LOCK; 4: channel K
DF_SZ           equ $5C6B
FRAMES          equ $5C78
UDG             equ $5C7B
COORDS          equ $5C7D
P_POSN          equ $5C7F
PR_CC           equ $5C80
ECHO_E          equ $5C82
DF_CC           equ $5C84
DFCCL           equ $5C86
S_POSN          equ $5C88               ; 33 - column, then 24 - row
SPOSNL          equ $5C8A
SCR_CT          equ $5C8C
ATTR_P          equ $5C8D
MASK_P          equ $5C8E
ATTR_T          equ $5C8F
MASK_T          equ $5C90
P_FLAG          equ $5C91               ; OVER, INVERSE, INK 9, PAPER 9 from bit 0; each has a temporary and a permanent bit
MEMBOT          equ $5C92
RAMTOP          equ $5CB2
P_RAMT          equ $5CB4

; Displacements from IY. A routine uses them if Sinclair's needs IY.
iy_flags        equ FLAGS-ERR_NR
iy_tv_flag      equ TV_FLAG-ERR_NR
iy_flags2       equ FLAGS2-ERR_NR
iy_df_sz        equ DF_SZ-ERR_NR
iy_p_flag       equ P_FLAG-ERR_NR

; Report codes, as they appear after RST 8.
report_out_of_memory    equ 3
report_out_of_screen    equ 4
report_number_too_big   equ 5
report_end_of_file      equ 7
report_out_of_range     equ 10
report_break            equ 12
report_invalid_device   equ 18
report_invalid_colour   equ 19
report_invalid_ramtop   equ 21
report_invalid_stream   equ 23
report_tape_error       equ 26

; Converts the screen address in HL to the address of its attribute.
        macro get_attribute_address
        ld a,h
        rra
        rra
        rra
        and %00000011
        add a,$58
        ld h,a
        endm
