 call u
 ifused u
u ret
 endif
 ifused v
v nop
 endif
