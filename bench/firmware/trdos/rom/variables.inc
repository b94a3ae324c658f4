; The Beta 128's ports, and the system variables of TR-DOS 5.03 at their published addresses.

command_port    equ $1F                 ; the status register when it is read
track_port      equ $3F
sector_port     equ $5F
data_port       equ $7F
system_port     equ $FF                 ; when it is read, bit 7 is INTRQ and bit 6 is DRQ

restore_command equ $08
seek_command    equ $18
read_command    equ $80
write_command   equ $A0
address_command equ $C0
abort_command   equ $D0
side_0_bits     equ $3C                 ; the system register, with no reset and the head enabled
side_0_flag     equ $10

basic_break_key equ $1F54
stkend          equ $5C65

ram_hook        equ $5CC2               ; a RET, through which TR-DOS calls BASIC's ROM
drive_type      equ $5CC8
motor_was_off   equ $5CCD
direction       equ $5CCE               ; 0 to read
error_count     equ $5CD6
skips_verification equ $5CD8
descriptor      equ $5CDD               ; a catalogue entry
file_type       equ descriptor+8
file_start      equ descriptor+9
file_length     equ descriptor+11
file_sectors    equ descriptor+13
file_position   equ descriptor+14
position        equ $5CF4               ; the sector and the logical track after the last transfer
current_drive   equ $5CF6
verify_flag     equ $5CF9
step_rate       equ $5CFA
last_command    equ $5CFE
current_sector  equ $5CFF
buffer_address  equ $5D00
saved_hl        equ $5D02
name_length     equ $5D06
result          equ $5D0F
peek_flag       equ $5D10               ; unless it is 0, TR-DOS loads one sector of a file
system_copy     equ $5D16
default_drive   equ $5D19
saved_sp        equ $5D1C
file_index      equ $5D1E
default_buffer  equ $5D25

; Offsets in the disk information sector, from byte $E0.
info_sector     equ 8
info_position   equ 1
info_type       equ 3
info_file_count equ 4
info_free       equ 5
info_deleted    equ $14

error_no_file   equ 1
error_disk      equ 7
error_disk_full equ 3
error_too_many  equ 4
