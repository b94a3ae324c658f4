 if 0
 db 1
 elseif 1
 db 2
 else NOT_THAT
 db 3
 endif
