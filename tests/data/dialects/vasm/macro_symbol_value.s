m macro
v\<n> dc.w \<n>
 endm
n set 1
 rept 2
 m
n set n+1
 endr
 bra.s v2
