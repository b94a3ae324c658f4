m macro
 move.\0 \1,\2
 endm
 m.l 2(a0,d0),d1 comment
 m d0, d1
