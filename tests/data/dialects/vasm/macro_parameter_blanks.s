row macro { x , y = (1+2) , z='a,b' } comment
 dc.b \{x},\{y},\{z},0
 endm
 row 1
