k equ 3
 add.l #k,a0
 move.l #f,d0
 lea f(a1),a1
 cmp.w #z,(a0)
 pea z
f equ 4
z equ 0
