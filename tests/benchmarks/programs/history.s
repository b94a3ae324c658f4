; Rewrites SCREENS buffers for ever. It writes `flag` once, in its second minute, next to the busy `count`.
start:  addq.w #1,count
        cmp.w #2000,count
        bne.s .draw
        move.b #1,flag
.draw:  bsr.s fill
        bra.s start
fill:   move.w count,d0
        and.l #SCREENS-1,d0
        mulu #32000,d0
        lea screens,a0
        add.l d0,a0
        move.w #7999,d1
.long:  move.l (a0),d0
        addq.l #1,d0
        move.l d0,(a0)+
        dbra d1,.long
        rts
        bss
count:  ds.w 1
flag:   ds.b 1
        even
screens: ds.b 32000*SCREENS
