 dc.b "ab",0,"cd
 dc.b 1
