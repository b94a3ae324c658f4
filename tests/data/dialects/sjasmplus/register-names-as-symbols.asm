b equ 2
z equ 3
 bit b,a
 ld a,z
 cp'a'
 and#0f
