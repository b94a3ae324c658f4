 struct p
x byte 1
y word 2
 ends
 struct q
n text 3,{"a"}
at p 7
 ends
v q {{"b"},
 {,9}}
 db q,q.at.y,v.at
