 bcs x
 beq y
y ds.b 126
x rts
