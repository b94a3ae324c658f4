; Wall tiles for the Atari ST, after hexkritor: a cell's eight neighbours, as a byte, select its tile.
; The arrow keys move the cursor, Return adds or removes a wall, and SPACE exits. The hardware is accessed through TOS.
;
;   wick asm walls.s -o WALLS.PRG

COLUMNS         equ     20
ROWS            equ     12
STRIDE          equ     32              ; bytes per map row; the map has a border of floor cells
TILE_SIZE       equ     16*8            ; 16 lines of four planes
SCREEN_LINE     equ     160
SCREEN_SIZE     equ     200*SCREEN_LINE
TOP_MARGIN      equ     (200-16*ROWS)/2

GEMDOS          equ     1
PTERM0          equ     $00
CRAWCIN         equ     $07
CCONWS          equ     $09
CCONIS          equ     $0b
XBIOS           equ     14
PHYSBASE        equ     2
GETREZ          equ     4
SETSCREEN       equ     5
SETPALETTE      equ     6
SETCOLOR        equ     7
VSYNC           equ     37
MONOCHROME      equ     2

RETURN_KEY      equ     $1c
SPACE_KEY       equ     $39
UP_KEY          equ     $48
LEFT_KEY        equ     $4b
RIGHT_KEY       equ     $4d
DOWN_KEY        equ     $50

; Calls function \2 of trap \1, and then pops \3 bytes of arguments.
call_tos macro
        move.w  #\2,-(sp)
        trap    #\1
        lea     2+\3(sp),sp
        endm

        text

start:  call_tos     XBIOS,GETREZ,0
        move.w  d0,old_resolution
        subq.w  #MONOCHROME,d0
        beq     reject_monochrome
        bsr     save_desktop
        move.l  #screen_buffer+255,d0   ; the ST's screen address must be a multiple of 256
        clr.b   d0
        move.l  d0,screen
        moveq   #0,d1
        lea     colours,a3
        bsr     set_display
        bsr     read_dungeon
        bsr     draw_dungeon

main_loop:
        call_tos XBIOS,VSYNC,0
        call_tos GEMDOS,CCONIS,0
        tst.w   d0
        beq.s   main_loop
        call_tos GEMDOS,CRAWCIN,0
        swap    d0                      ; the scan code is in the high word
        cmp.b   #SPACE_KEY,d0
        beq.s   restore_and_exit
        bsr     handle_key
        bsr     redraw
        bra.s   main_loop

restore_and_exit:
        move.l  old_screen,d0
        move.w  old_resolution,d1
        lea     old_colours,a3
        bsr.s   set_display
exit:   move.w  #PTERM0,-(sp)
        trap    #GEMDOS

reject_monochrome:
        pea     monitor_error
        call_tos GEMDOS,CCONWS,4
        call_tos GEMDOS,CRAWCIN,0
        bra.s   exit

; Shows the screen at d0 in resolution d1 with the colours at a3. TOS still draws on its own logical screen.
set_display:
        move.w  d1,-(sp)
        move.l  d0,-(sp)
        pea     -1.w
        call_tos XBIOS,SETSCREEN,10
        move.l  a3,-(sp)
        call_tos XBIOS,SETPALETTE,4
        call_tos XBIOS,VSYNC,0
        rts

save_desktop:
        call_tos XBIOS,PHYSBASE,0
        move.l  d0,old_screen
        lea     old_colours+2*16,a3
        moveq   #16-1,d3
.colour:
        move.w  #-1,-(sp)
        move.w  d3,-(sp)
        call_tos XBIOS,SETCOLOR,4
        move.w  d0,-(a3)
        dbra    d3,.colour
        rts

; If the key in d0 is \1, adds \3 to the cursor's coordinate \2, unless the result is outside 0..\4-1.
move_cursor macro
        cmp.b   #\1,d0
        bne.s   .unchanged\@
        moveq   #\3,d1
        add.w   \2,d1
        cmp.w   #\4,d1
        bhs.s   .unchanged\@
        move.w  d1,\2
.unchanged\@:
        endm

; Points a0 at the cell in column d6 and row d7.
find_cell macro
        move.w  d7,d0
        lsl.w   #5,d0
        add.w   d6,d0
        lea     cells,a0
        adda.w  d0,a0
        endm
        assert  STRIDE=1<<5

handle_key:
        move_cursor UP_KEY,cursor+2,-1,ROWS
        move_cursor DOWN_KEY,cursor+2,1,ROWS
        move_cursor LEFT_KEY,cursor,-1,COLUMNS
        move_cursor RIGHT_KEY,cursor,1,COLUMNS
        cmp.b   #RETURN_KEY,d0
        bne.s   .done
        movem.w cursor,d6-d7
        find_cell
        bchg    #0,(a0)
.done:  rts

shift_in_cell macro
        add.b   d0,d0
        or.b    \1(a0),d0
        endm

; Returns in d0 the wall mask of the cell in column d6 and row d7: north in bit 7, and then clockwise.
; Points a0 at the cell.
wall_mask:
        find_cell
        moveq   #0,d0
        move.b  -STRIDE(a0),d0
        shift_in_cell 1-STRIDE
        shift_in_cell 1
        shift_in_cell 1+STRIDE
        shift_in_cell STRIDE
        shift_in_cell STRIDE-1
        shift_in_cell -1
        shift_in_cell -1-STRIDE
        rts

; Returns in d0 the tile for the cell in column d6 and row d7, without branching.
select_tile:
        bsr.s   wall_mask
        lea     mask_to_tile,a1
        move.b  (a1,d0.w),d1
        move.b  (a0),d0
        neg.b   d0                      ; all ones for a wall; 0 for floor, which is the floor's tile index
        and.b   d1,d0
        rts

; Points a1 at the pixels of the cell in column d6 and row d7.
find_pixels:
        move.w  d7,d1
        mulu    #16*SCREEN_LINE/8,d1
        add.w   d6,d1
        lsl.w   #3,d1
        move.l  screen,a1
        lea     TOP_MARGIN*SCREEN_LINE(a1),a1
        adda.w  d1,a1
        rts

; Draws the cell in column d6 and row d7, if it is inside the map.
draw_cell:
        cmp.w   #COLUMNS,d6
        bhs.s   .done
        cmp.w   #ROWS,d7
        bhs.s   .done
        bsr.s   select_tile
        bsr.s   find_pixels
        mulu    #TILE_SIZE,d0
        lea     tiles,a0
        adda.w  d0,a0
        moveq   #16-1,d0
.line:  move.l  (a0)+,(a1)+
        move.l  (a0)+,(a1)
        lea     SCREEN_LINE-4(a1),a1
        dbra    d0,.line
.done:  rts

; Draws the cursor's cell and its eight neighbours. They include the cursor's previous position.
redraw: movem.w cursor,d6-d7
        subq.w  #1,d6
        subq.w  #1,d7
        rept    3
        rept    3
        bsr.s   draw_cell
        addq.w  #1,d6
        endr
        subq.w  #3,d6
        addq.w  #1,d7
        endr
; Only the cursor uses plane 3.
draw_cursor:
        movem.w cursor,d6-d7
        bsr     find_pixels
        lea     cursor_shape,a0
        moveq   #16-1,d0
.line:  move.w  (a0)+,6(a1)
        lea     SCREEN_LINE(a1),a1
        dbra    d0,.line
        rts

draw_dungeon:
        moveq   #ROWS-1,d7
.row:   moveq   #COLUMNS-1,d6
.cell:  bsr     draw_cell
        dbra    d6,.cell
        dbra    d7,.row
        bra.s   draw_cursor

; Converts the text at `dungeon` to cells: 1 for a wall and 0 for floor.
read_dungeon:
        lea     dungeon,a0
        lea     cells,a1
        moveq   #ROWS-1,d7
.row:   moveq   #COLUMNS-1,d6
.cell:  cmp.b   #'#',(a0)+
        seq     d0
        neg.b   d0
        move.b  d0,(a1)+
        dbra    d6,.cell
        lea     STRIDE-COLUMNS(a1),a1
        dbra    d7,.row
        rts

        data

dungeon:
        dc.b    "####################"
        dc.b    "#.....##.......#...#"
        dc.b    "#.....##..#.#..#...#"
        dc.b    "#..#...............#"
        dc.b    "#.....##..#.#..##.##"
        dc.b    "###.####.......##.##"
        dc.b    "###.#######.#####..#"
        dc.b    "#.....#........###.#"
        dc.b    "#.##..#..#...#..#..#"
        dc.b    "#.##....###..#......"
        dc.b    "#.....#..#......#..#"
        dc.b    "####################"
        assert  *-dungeon=ROWS*COLUMNS

cursor: dc.w    5,3                     ; column, row

cursor_shape:
        dcb.w   2,%1111100000011111
        dcb.w   3,%1100000000000011
        dcb.w   6,%0000000000000000
        dcb.w   3,%1100000000000011
        dcb.w   2,%1111100000011111

; Planes 1 and 2 select a pixel's material, and plane 0 selects one of its two shades.
colours:
        dc.w    $001,$112               ; floor
        dc.w    $234,$345               ; the top of a wall
        dc.w    $456,$677               ; its rim
        dc.w    $210,$532               ; bricks
        dcb.w   8,$760                  ; the cursor

monitor_error:
        dc.b    "This needs a colour monitor.",13,10,0
        even

        include "tiles.i"

        bss

old_resolution: ds.w    1
old_screen:     ds.l    1
old_colours:    ds.w    16
screen:         ds.l    1
map:            ds.b    STRIDE+1
cells:          ds.b    (ROWS+1)*STRIDE
screen_buffer:  ds.b    SCREEN_SIZE+256
