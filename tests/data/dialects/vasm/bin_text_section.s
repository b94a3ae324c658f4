 text
a lea a,a0
 jsr b
 move.w d0,c
b rts
c dc.l c
