a1 nop
.x dw .x
!a2 dw .x
b1 dw a1.x
