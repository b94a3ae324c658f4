mm macro v
n_##v equ 7
 endm
 mm k
 db n_k
