 nop
 align 4,9
 align 2
 .3 db $
 .(1+1) nop
