io equ $ffff8240
 move.w io.w,(io).w
 move.w io+2.w,io.l
