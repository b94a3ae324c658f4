 dg #-.._###
 dh "01 ab",cd
 ds 4,1,2
