m macro
.a\@ dbf \1,.a\@
 dc.b "\@",0
 endm
 rept 2
 m d0
 endr
