 define A B
 define B 3
x_3 equ 9
 db A,x_B
 define+ B 4
 db A
 undefine A
 ifndef A
 db 5
 endif
