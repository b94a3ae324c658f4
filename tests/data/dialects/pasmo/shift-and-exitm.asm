mm macro v
 rept 9
 if nul v
 exitm
 endif
 db v
 .shift
 endm
 endm
 mm 1,2,3
