section nop
assert equ 3
 db assert
