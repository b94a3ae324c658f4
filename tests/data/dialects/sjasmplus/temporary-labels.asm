1 jr 1f
1 jr 1b
 ld hl,1_b+1
 call 1F
1
