 opt oc+,ol+,om+,op+,oq+,ot+
 move.w #0,(a0)
 lsl.w #1,d1
 movem.l d1,(a0)
 move.l #4,-(sp)
 move.l #$ffff,d0
 move.b #-1,d2
