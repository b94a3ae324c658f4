 struct p,2
x byte
 align 4
y byte
 ends
w p = $10
 db w.x,w.y,p
