; Reads and writes the catalogue, which has 16 entries in each of the first 8 sectors, and loads and saves files. Some
; sectors are read twice, because TR-DOS takes that long.

; Returns the address of the sector buffer in HL. TR-DOS makes room for its buffer by moving BASIC's memory up, and so
; also overwrites the bytes after STKEND.
get_buffer:     ld hl,(stkend)
                inc hl
                ld a,h
                cp default_buffer>>8
                ret nc
                ld hl,default_buffer
                ret

; Reads sector A of track 0, or the sector at DE, and returns the buffer in HL.
read_system_sector:
                ld e,a
                ld d,0
read_to_buffer: call get_buffer
                push hl
                ld b,1
                call read_sectors
                pop hl
                ret

; Writes the buffer to the sector that it was read from.
write_buffer:   call get_buffer
                ld de,(position)
                dec e
                ld b,1
                jp write_sectors

; Reads the sector that holds entry A, and returns the entry's address in HL.
locate_entry:   rlca
                rlca
                rlca
                rlca
                push af
                and $0F
                call read_system_sector
                pop af
                and $F0
                ld e,a
                ld d,0
                add hl,de
                ret

read_descriptor:
                push af
                call read_disk_type
                pop af
load_descriptor:
                call locate_entry
; These copy an entry between HL and the descriptor.
set_descriptor: ld de,descriptor
copy_entry:     ld bc,16
                ldir
                ret
get_descriptor: ex de,hl
                ld hl,descriptor
                jr copy_entry

write_descriptor:
                call locate_entry
                call get_descriptor
                jr write_buffer

; Finds the descriptor's name. Returns Z with the entry in HL and its index in C, or NZ with C = $FF.
find_file:      ld c,0
.entry:         ld a,c
                and $0F
                ld a,c
                push bc
                call z,locate_entry
                pop bc
                ld a,(hl)
                or a
                jr z,.missing
                push hl
                ld de,descriptor
                ld a,(name_length)
                ld b,a
.compare:       ld a,(de)
                cp (hl)
                jr nz,.differs
                inc hl
                inc de
                djnz .compare
                pop hl
                ld a,c
                ld (file_index),a
                ret
.differs:       pop hl
                ld de,16
                add hl,de
                inc c
                jp p,.entry
.missing:       or $FF
                ld c,a
                ret

search_catalogue:
                call find_file
                ld a,c
set_result:     ld (result),a
                jp finish_function

; Loads the file to its own address if A is 0, and otherwise to HL. If A is 3, loads only DE bytes.
load_file:      push af                 ; trap: rejects verify_flag and peek_flag
                push de
                push hl
                call find_file
                ld a,error_no_file
                jr nz,set_result
                ld a,c
                call load_descriptor
                pop hl
                pop de
                pop af
load_described_file:
                or a
                jr nz,.has_address
                ld hl,(file_start)
.has_address:   ld bc,(file_sectors-1)  ; B is the sector count
                cp 3
                jr z,.clamp
                ld de,(file_length)
                ld a,b                  ; a length that does not match the sector count is ignored
                sub d
                cp 2
                jr c,.has_length
                ld a,(file_type)
                cp 'B'
                jr z,.has_length
                ld de,(file_position)
                jp read_sectors
.clamp:         ld a,d
                cp b
                jr c,.has_length
                ld d,b
                ld e,0
.has_length:    ld a,(file_type)
                cp 'B'
                call z,reserve_program
                push de
                ld b,d
                ld de,(file_position)
                call read_sectors
                ex (sp),hl              ; TR-DOS reads the next sector even if it needs none of it, and loaders that
                push hl                 ; continue from `position` rely on that
                ld de,(position)
                call read_to_buffer
                pop bc
                pop de
                ld b,0
                inc c
                dec c
                ret z
                ldir
                ret
reserve_program:
                ret                     ; trap: sets BASIC's pointers, and HL and DE to the range to load

; Reads the disk information sector, and points IX at its fields.
read_disk_info: ld a,info_sector
                call read_system_sector
                ld de,$E0
                add hl,de
                push hl
                pop ix
                ret

read_disk_type: push ix
                call read_disk_info
                bit 3,(ix+info_type)
                pop ix
                ld a,$83
                jr z,.store
                ld a,$81
.store:         ld (drive_type),a
                ret

; Saves DE bytes from HL as a new file with the descriptor's name.
save_file:      ld (file_start),hl
                ld (file_length),de
                dec de
                ld a,d
                inc a
                ld (file_sectors),a
                call read_disk_type
                push ix
                call read_disk_info
                ld a,error_too_many
                bit 7,(ix+info_file_count)
                jr nz,.fail
                ld a,(file_sectors)
                ld c,a
                ld b,0
                ld l,(ix+info_free)
                ld h,(ix+info_free+1)
                or a
                sbc hl,bc
                ld a,error_disk_full
                jr c,.fail
                ld e,(ix+info_position)
                ld d,(ix+info_position+1)
                ld (file_position),de
                push hl
                ld b,c
                ld hl,(file_start)
                call write_sectors
                ld de,(position)
                push de
                call read_disk_info
                pop de
                pop hl
                call set_free_space
                ld a,(ix+info_file_count)
                ld (file_index),a
                inc (ix+info_file_count)
                pop ix
                call write_buffer
                ld a,(file_index)
                jp write_descriptor
.fail:          pop ix
                jp set_result

; Records that HL sectors are free, from the position DE.
set_free_space: ld (ix+info_position),e
                ld (ix+info_position+1),d
                ld (ix+info_free),l
                ld (ix+info_free+1),h
                ret

; Deletes each file with the descriptor's name. Only the last file of the disk returns its sectors.
erase_file:     call read_disk_type
                call find_file
                ret nz
                ld a,c
                call load_descriptor
                push ix
                call read_disk_info
                ld a,(file_index)
                inc a
                sub (ix+info_file_count)
                jr z,.is_last
                inc (ix+info_deleted)
                ld a,1
                jr .mark
.is_last:       dec (ix+info_file_count)
                ld hl,(file_sectors)
                ld h,a
                ld e,(ix+info_free)
                ld d,(ix+info_free+1)
                add hl,de
                ld de,(file_position)
                call set_free_space
.mark:          pop ix
                push af
                call write_buffer
                ld a,(file_index)
                call locate_entry
                pop af
                ld (hl),a
                call write_buffer
                jr erase_file
