; Wall tiles for the ZX Spectrum 48K, after hexkritor: a cell's eight neighbours, as a byte, select its tile.
; Q, A, O and P move the cursor, M adds or removes a wall, and SPACE exits.
;
;   wick asm walls.asm -o walls.tap

COLUMNS         EQU 16
ROWS            EQU 12
STRIDE          EQU 32                  ; bytes per map row; the map has a border of floor cells
TILE_SIZE       EQU 2*(16+1)            ; each half is 8 lines of 2 bytes, and an attribute

SCREEN          EQU $4000
SCREEN_SIZE     EQU 6912
ATTRIBUTES      EQU $5800
BORDCR          EQU 23624               ; BASIC's border colour, times 8
ULA             EQU $FE

ROOF_COLOURS    EQU %01'001'101         ; bright, paper, ink
BRICK_COLOURS   EQU %00'000'010
FLOOR_COLOURS   EQU %00'000'001
CURSOR_COLOURS  EQU %01'110'000

KEY_RIGHT       EQU 0                   ; bit numbers in the result of read_keys
KEY_LEFT        EQU 1
KEY_BUILD       EQU 2
KEY_DOWN        EQU 3
KEY_UP          EQU 4
KEY_EXIT        EQU 5

saved_screen    EQU $A000               ; the stack is below it
STACK_SIZE      EQU 256

        ORG $8000

start:  di
        ld (restore_and_exit.stack+1),sp ; BASIC's stack is in contended RAM, where the access time varies
        ld sp,saved_screen
        ld hl,SCREEN
        ld de,saved_screen
        ld bc,SCREEN_SIZE
        ldir
        xor a
        out (ULA),a
        call read_dungeon
        call draw_dungeon
        ei
main_loop:
        halt
        call read_keys
        ld hl,keys_held                 ; a key acts only in the frame in which it is first pressed
        ld e,(hl)
        ld (hl),a
        xor e
        and (hl)
        jr z,main_loop
        bit KEY_EXIT,a
        jr nz,restore_and_exit
        call handle_keys
        call redraw
        jr main_loop

restore_and_exit:
        ld hl,saved_screen
        ld de,SCREEN
        ld bc,SCREEN_SIZE
        ldir
        ld a,(BORDCR)
    DUP 3
        rrca
    EDUP
        and 7
        out (ULA),a
.stack: ld sp,0
        ret

; Shifts the state of one key into bit 0 of E: 0 if it is pressed.
        MACRO scan_key half_row,position
        ld a,half_row
        in a,(ULA)
    DUP position+1
        rra
    EDUP
        rl e
        ENDM

read_keys:
        ld e,$FF
        scan_key $7F,0                  ; SPACE
        scan_key $FB,0                  ; Q
        scan_key $FD,0                  ; A
        scan_key $7F,2                  ; M
        scan_key $DF,1                  ; O
        scan_key $DF,0                  ; P
        ld a,e
        cpl
        ret

; Adds `step` to `coordinate` if bit `key` of E is set, unless the result is outside 0..limit-1.
        MACRO move_cursor key,coordinate,step,limit
        bit key,e
        jr z,.unchanged
        ld a,coordinate
        add a,step
        cp limit
        jr nc,.unchanged
        ld coordinate,a
.unchanged:
        ENDM

; Handles the keys in A. The build key suppresses movement, so only the cells next to the cursor change.
handle_keys:
        ld e,a
        ld bc,(cursor)
        bit KEY_BUILD,e
        jr nz,.build
        move_cursor KEY_UP,b,-1,ROWS
        move_cursor KEY_DOWN,b,1,ROWS
        move_cursor KEY_LEFT,c,-1,COLUMNS
        move_cursor KEY_RIGHT,c,1,COLUMNS
        ld (cursor),bc
        ret
.build: call find_cell
        ld a,(ix+0)
        xor 1
        ld (ix+0),a
        ret

; Points IX at the cell in row B and column C.
find_cell:
        ld l,b
        ld h,0
    DUP 5
        add hl,hl
    EDUP
        ASSERT STRIDE == 1 << 5
        ld e,c
        ld d,0
        add hl,de
        ex de,hl
        ld ix,cells
        add ix,de
        ret

        MACRO shift_in_cell offset
        add a,a
        or (ix+offset)
        ENDM

; Returns in A the wall mask of the cell in row B and column C: north in bit 7, then clockwise. Points IX at the cell.
wall_mask:
        call find_cell
        ld a,(ix-STRIDE)
        shift_in_cell 1-STRIDE
        shift_in_cell 1
        shift_in_cell 1+STRIDE
        shift_in_cell STRIDE
        shift_in_cell STRIDE-1
        shift_in_cell -1
        shift_in_cell -1-STRIDE
        ret

; Returns in A the tile for the cell in row B and column C, without branching.
select_tile:
        call wall_mask
        ld l,a
        ld h,HIGH mask_to_tile
        xor a
        sub (ix+0)                      ; all ones for a wall; 0 for floor, which is the floor's tile index
        and (hl)
        ret

; Draws the cell in row B and column C, if it is inside the map. Preserves BC.
draw_cell:
        ld a,b
        cp ROWS
        ret nc
        ld a,c
        cp COLUMNS
        ret nc
        call select_tile
        ld l,a                          ; HL = tiles + 34 * A
        ld h,0
        ld d,h
        ld e,l
    DUP 4
        add hl,hl
    EDUP
        add hl,de
        add hl,hl
        ASSERT TILE_SIZE == 34
        ld de,tiles
        add hl,de
        push bc
        call find_attribute
        call draw_half
        ld a,e
        add a,32
        ld e,a
        call draw_half
        pop bc
        ret

; Points DE at the top left attribute of the cell in row B and column C.
find_attribute:
        ld a,b
        rrca
        rrca
        ld d,a
        and %11000000
        add a,c
        add a,c
        ld e,a
        ld a,d
        and %00000011
        or HIGH ATTRIBUTES
        ld d,a
        ret

; Copies half a tile from HL to the two characters whose attributes are at DE. Preserves DE.
draw_half:
        push de
        ld a,d                          ; their pixels have the same low byte, in the same third of the screen
    DUP 3
        add a,a
    EDUP
        and %00011000
        or HIGH SCREEN
        ld d,a
        ld b,8
.line:  ld a,(hl)
        ld (de),a
        inc hl
        inc e
        ld a,(hl)
        ld (de),a
        inc hl
        dec e
        inc d
        djnz .line
        pop de
        ld a,(hl)
        inc hl
set_attribute_pair:
        ld (de),a
        inc e
        ld (de),a
        dec e
        ret

; Draws the cursor's cell and its eight neighbours. They include the cursor's previous position.
redraw: ld bc,(cursor)
        dec b
        dec c
    DUP 3
      DUP 3
        call draw_cell
        inc c
      EDUP
        ld a,c
        sub 3
        ld c,a
        inc b
    EDUP
draw_cursor:
        ld bc,(cursor)
        call find_attribute
        ld a,CURSOR_COLOURS
        call set_attribute_pair
        set 5,e
        jr set_attribute_pair

draw_dungeon:
        ld b,ROWS-1
.row:   ld c,COLUMNS-1
.cell:  call draw_cell
        dec c
        jp p,.cell
        dec b
        jp p,.row
        jr draw_cursor

; Converts the text at `dungeon` to cells: 1 for a wall and 0 for floor.
read_dungeon:
        ld hl,dungeon
        ld ix,cells
        ld de,STRIDE-COLUMNS
        ld c,ROWS
.row:   ld b,COLUMNS
.cell:  ld a,(hl)
        inc hl
        sub '#'
        cp 1
        ld a,0
        rla
        ld (ix+0),a
        inc ix
        djnz .cell
        add ix,de
        dec c
        jr nz,.row
        ret

dungeon:
        db "################"
        db "#.....##.......#"
        db "#.....##..#.#..#"
        db "#..#...........#"
        db "#.....##..#.#..#"
        db "###.####.......#"
        db "###.#######.####"
        db "#.....#........#"
        db "#.##..#..#...#.#"
        db "#.##....###..#.."
        db "#.....#..#.....#"
        db "################"
        ASSERT $-dungeon == ROWS*COLUMNS

cursor: db 5,3                          ; column, row
keys_held:
        db 0

map:    ds STRIDE+1
cells:  ds (ROWS+1)*STRIDE

        INCLUDE "tiles.inc"

        ASSERT $+STACK_SIZE <= saved_screen

        END start
