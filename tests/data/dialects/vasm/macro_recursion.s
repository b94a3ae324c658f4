m macro
 ifeq \1
 mexit
 endc
 dc.b \1
 m \1-1
 endm
 m 4
