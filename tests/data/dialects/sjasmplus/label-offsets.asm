p+1: ld a,0
q+*: ld (ix+1),2
 db p,q
