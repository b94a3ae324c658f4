 dc.b 'ab ;c
 dc.b 1
