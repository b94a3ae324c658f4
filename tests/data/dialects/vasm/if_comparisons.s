 ifeq 0
 dc.b 1
 endc
 ifgt 0
 dc.b 2
 else
 dc.b 3
 endc
 ifle -1
 dc.b 4
 endif
 ifge 0
 dc.b 5
 endc
