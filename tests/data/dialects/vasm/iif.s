 iif 1 nop
 iif 0 rts
x iif 1 equ 7
 dc.w x
