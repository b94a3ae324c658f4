use macro
 nop
 endm
 use
nop macro
 dc.w 1
 endm
 use
 nop
