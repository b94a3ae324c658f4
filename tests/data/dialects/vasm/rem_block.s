 rem
 not assembly
 erem
 nop
